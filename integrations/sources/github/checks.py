"""The state of a commit's CI, from whatever the token may read."""

from collections.abc import Iterator
from contextlib import contextmanager

from integrations.http import Json, Refused
from integrations.sources.github.api import GitHubApi
from integrations.sources.tickets import listed

PASSING = ("success", "neutral", "skipped")


def describe(api: GitHubApi, base: str, sha: str) -> list[str]:
    """A fine-grained token cannot read check runs, so GitHub Actions' own runs stand in for them."""
    checks: list[Json] | None = None
    caveat = ""
    with if_allowed():
        checks = list(api.all(f"{base}/commits/{sha}/check-runs", under="check_runs"))
    if checks is None:
        caveat = "Murph's token may not read its checks."
        with if_allowed():
            # Newest first, so that a rerun hides the run before it.
            checks = list(api.all(f"{base}/actions/runs", under="workflow_runs", head_sha=sha))
            checks = list({run["name"]: run for run in reversed(checks)}.values())
            caveat = "Murph's token cannot see checks from apps other than GitHub Actions."
    found = [(run["name"], run["conclusion"] if run["status"] == "completed" else "pending") for run in checks or ()]
    with if_allowed():
        found += [(each["context"], each["state"]) for each in api.all(f"{base}/commits/{sha}/status", "statuses")]
    passed = sum(state in PASSING for _, state in found)
    return [
        listed("These CI checks failed:", (name for name, state in found if state not in (*PASSING, "pending"))),
        listed("These CI checks are still running:", (name for name, state in found if state == "pending")),
        f"CI checks that passed: {passed} of {len(found)}." if found else "",
        caveat or ("" if found else "It has no CI checks."),
    ]


@contextmanager
def if_allowed() -> Iterator[None]:
    """Ends the block at a call for which the token lacks a permission."""
    try:
        yield
    except Refused as error:
        if error.status != 403:
            raise
