"""What a starting server tells its operator."""

from django.conf import settings

from integrations.host import address
from murph_site.cli.output import tell
from murph_site.runner import bootstrap


def announce(host: str, port: int) -> None:
    tell(f"Murph is at {settings.PUBLIC_URL or f'http://{address.of(host, port)}'}/admin/")
    show_first_login()


def show_first_login() -> None:
    if password := bootstrap.create_first_admin():
        tell(f"Log in as admin with the password {password} (shown only this once).")
