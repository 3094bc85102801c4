import pytest
from bs4 import BeautifulSoup

DESK = "/admin/review/queuedreply/"


class Reviewer:
    """Works the desk as a browser without scripts would."""

    def __init__(self, client):
        self.client = client
        self.user = client.get("/admin/").wsgi_request.user

    def get(self, url):
        return self._arrive(self.client.get(url, follow=True))

    def open(self, run=None):
        return self.get(f"{DESK}{run.action.pk}/change/" if run else DESK)

    def press(self, verb, **fields):
        """Decide the draft as it was last shown."""
        form = {each["name"]: each["value"] for each in self.page.select("#desk-form input")} | {"verb": verb}
        form["text"] = self.page.select_one("textarea").text.removeprefix("\n")
        return self.post(self.url, **form | fields)

    def post(self, url, **form):
        return self._arrive(self.client.post(url, form, follow=True))

    def shown(self, selector):
        return [" ".join(each.text.split()) for each in self.page.select(selector)]

    def _arrive(self, response):
        assert response.status_code == 200
        self.url, self.page = response.wsgi_request.get_full_path(), BeautifulSoup(response.content, "html.parser")
        return self.shown("#m-page, #content")[0]


@pytest.fixture
def ann(log_in):
    return Reviewer(log_in("reply reviewer"))


@pytest.fixture
def bob(log_in):
    return Reviewer(log_in("reply reviewer"))


@pytest.fixture
def operator(log_in):
    return Reviewer(log_in("operator"))
