from integrations.host import config
from integrations.models import SourceStatus
from murph_site.access import tokens
from tests.support.handbook import QUESTION


def test_a_source_is_added_synced_tested_and_removed(murph):
    murph.ok("PUT", "/sources/ci", {"kind": "folder", "path": str(murph.folder / "ci")})
    assert murph.call("POST", "/sources/ci/sync").status_code == 202
    murph.work(SourceStatus)

    assert [(each["name"], each["documents"]) for each in murph.ok("GET", "/sources?kind=folder")["items"]] == [
        ("ci", 2),
        ("handbook", 4),
    ]
    (murph.folder / "ci").rename(murph.folder / "moved")
    assert not murph.ok("POST", "/sources/ci/test")["works"]
    assert murph.call("DELETE", "/sources/ci").status_code == 204
    assert murph.call("GET", "/sources/ci").status_code == 404


def test_what_fails_its_test_or_belongs_to_the_host_is_not_saved(murph):
    narrow = tokens.create("syncer", ["sources"], by="tests")
    refusals = {
        "not a folder": {"kind": "folder", "path": "/no/such"},
        "Did you mean 'folder'": {"kind": "foldr"},
        "sources.x.command can be set only": {"kind": "mcp", "command": ["sh"], "tools": ["a"]},
        "sources.x.credential can be set only": {"kind": "notion", "credential": "SLACK_BOT_TOKEN"},
        "sources.x.api_url can be set only": {"kind": "notion", "api_url": "http://127.0.0.1:9"},
    }

    for cause, body in refusals.items():
        assert cause in murph.call("PUT", "/sources/x", body).json()["detail"]

    assert murph.call("PUT", "/sources/x", {"kind": "chat"}, token=narrow).status_code == 403
    assert list(config.load().sources) == ["handbook"]


def test_runs_and_reviews_are_filtered_and_paged(murph):
    murph.cover(), murph.cover("ops")
    first, second, third = (murph.ask(QUESTION, channel=name, actor=name) for name in ("help", "help", "ops"))

    def ids(path, key="id"):
        return [each[key] for each in murph.ok("GET", path)["items"]]

    assert ids("/runs?channel=help&search=LOGS") == [second.pk, first.pk]
    assert ids("/runs?actor=help&limit=1&offset=1") == [first.pk]
    assert ids("/runs?until=2001-01-01T00:00:00Z") == []
    assert ids("/reviews?channel=ops", "run") == [third.pk]
    assert murph.call("GET", f"/runs?offset={2**64}").status_code == 422
