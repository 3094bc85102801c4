import sys
from typing import Annotated

import typer
from django.contrib.auth.models import User

from integrations.errors import MurphError
from murph_site.access import users
from murph_site.access.users import roles_of
from murph_site.cli import output
from murph_site.cli.output import AsJson
from murph_site.cli.startup import BY, start

app = typer.Typer(name="users", help="Manage who may log in to the admin.", no_args_is_help=True)

Roles = Annotated[
    list[str], typer.Option(help="admin, operator, reply-reviewer, pattern-approver or auditor. Repeat for more.")
]
FromInput = Annotated[bool, typer.Option("--password-stdin", help="Read the password, instead of making one up.")]


@app.command("list")
def list_users(as_json: AsJson = False) -> None:
    """Show each user's roles."""
    start(checked=False)
    rows = [
        {"name": user.username, "roles": roles_of(user), "enabled": user.is_active, "last_login": user.last_login}
        for user in User.objects.order_by("username").prefetch_related("groups")
    ]
    output.table(rows, as_json)


@app.command()
def add(name: str, role: Roles, from_input: FromInput = False) -> None:
    """Add a user, and print the password that was made up for them."""
    start(checked=False)
    password = users.add(name, role, _given(from_input), by=BY)
    if not from_input:
        print(password)


@app.command()
def roles(name: str, role: Roles) -> None:
    """Replace a user's roles."""
    start(checked=False)
    users.set_roles(name, role, by=BY)


@app.command()
def password(name: str, from_input: FromInput = False) -> None:
    """Give a user a new password, and print it. That logs them out everywhere."""
    start(checked=False)
    password = users.reset_password(name, _given(from_input), by=BY)
    if not from_input:
        print(password)


@app.command()
def disable(name: str) -> None:
    """Lock a user out. Their name stays in the audit log."""
    start(checked=False)
    users.set_active(name, False, by=BY)


@app.command()
def enable(name: str) -> None:
    """Let a disabled user in again."""
    start(checked=False)
    users.set_active(name, True, by=BY)


def _given(from_input: bool) -> str:
    password = sys.stdin.readline().rstrip("\r\n") if from_input else ""
    if from_input and not password:
        raise MurphError("Standard input held no password.")
    return password
