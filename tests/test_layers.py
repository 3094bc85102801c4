"""What import-linter cannot see."""

import re

from django.conf import settings

from murph_site import APPS_FOLDER


def test_no_app_links_to_a_page_of_an_app_above_it():
    apps = settings.MURPH_APPS
    for rank, app in enumerate(apps[1:], 1):
        files = [*(APPS_FOLDER / app).rglob("*.py"), *(APPS_FOLDER / "templates" / app).rglob("*.html")]
        upward = re.compile(rf"admin:({'|'.join(apps[:rank])})_")
        assert [str(path) for path in files if upward.search(path.read_text())] == []
