import re
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from pydantic.fields import FieldInfo

from integrations.errors import MurphError, NotFound
from integrations.host.files import suggest
from integrations.index import sync
from integrations.models import SourceStatus
from integrations.plugins.registry import registered
from integrations.runtime import configuring
from integrations.runtime.configuring import PendingChange
from integrations.sources.base import SourceKind, SourceOptions
from integrations.sources.folder import Folder, FolderOptions
from murph_site.doctor.connections import start_source_test
from murph_site.setup import host_only

# Beside those that a kind requires.
WORTH_ASKING = {
    "web": ("search",),
    "mcp": ("url",),
    "folder": ("url", "links"),
    "confluence": ("email", "api_url"),
    "jira": ("api_url",),
}
# Lists whose items may hold spaces. In any other, a space parts two items as a comma does.
WITH_SPACES = ("paths", "args")
HINTS = {
    "path": "A folder on Murph's host",
    "repos": "owner/name, with commas between",
    "teams": "Team keys, with commas between",
    "search": "brave or tavily",
    "CONFLUENCE_TOKEN": "An API token or, for Data Center, a personal access token.",
    "JIRA_TOKEN": "An API token of that account.",
    "GOOGLE_SERVICE_ACCOUNT": (
        "Paste all of a service account's JSON key file. Enable the Google Drive API in its project, "
        "and share each folder with the file's client_email, as a viewer."
    ),
}


def kinds() -> dict[str, SourceKind]:
    found = {name: kind for name, kind in registered("register_sources").items() if not kind.standing}
    return dict(sorted(found.items(), key=lambda each: (each[0] != "folder", each[0])))


def kind_named(name: str) -> SourceKind:
    if name not in kinds():
        raise MurphError(f"'{name}' is not a kind of source. {suggest(name, list(kinds()))}")
    return kinds()[name]


def questions(kind: str) -> dict[str, FieldInfo]:
    fields = kind_named(kind).options.model_fields
    own = {name: field for name, field in fields.items() if name not in SourceOptions.model_fields}
    required = {name: field for name, field in own.items() if field.is_required()}
    return required | {name: own[name] for name in WORTH_ASKING.get(kind, ())}


def usual_name(kind: str) -> str:
    return "handbook" if kind == "folder" else kind


def free_name(kind: str) -> str:
    """The name to offer for a new source."""
    usual, taken = usual_name(kind), configuring.written("sources")
    return next(name for name in (usual, *(f"{usual}-{each + 2}" for each in range(len(taken)))) if name not in taken)


def hint(name: str, field: FieldInfo) -> str:
    return field.description or HINTS.get(name, "")


def typed(kind: str, answers: Mapping[str, str]) -> dict[str, Any]:
    """Options from what a person typed: a list has commas between its items, and an empty answer is left out."""
    fields = kind_named(kind).options.model_fields
    lists = {name for name, field in fields.items() if "list[" in str(field.annotation)}
    given = {name: answer.strip() for name, answer in answers.items() if answer.strip()}
    return {name: _items(name, text) if name in lists else text for name, text in given.items()}


def _items(name: str, text: str) -> list[str]:
    """A typed list's items. It may stand in brackets, as in YAML."""
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    return [item for part in re.split("," if name in WITH_SPACES else r"[,\s]", inner) if (item := part.strip())]


def propose(name: str, options: Mapping[str, Any], secrets: Mapping[str, str]) -> PendingChange:
    """Options that are not given stay as they are, so a source is never widened by leaving one out."""
    if not re.fullmatch(r"[\w-]{1,64}", name):
        raise MurphError("A source's name has up to 64 letters, digits, hyphens and underscores.")
    if any("." in key or not key for key in options):
        raise MurphError("An option's name has no dots.")
    changes = {f"sources.{name}.{key}": value for key, value in options.items()}
    secrets = {key: secret for key, secret in secrets.items() if secret}
    proposal = configuring.propose(changes, secrets)
    if options.get("url") and (style := _likely_links(proposal, name)):
        return configuring.propose(changes | {f"sources.{name}.links": style}, secrets)
    return proposal


def propose_from_afar(name: str, options: Mapping[str, Any], secrets: Mapping[str, str]) -> PendingChange:
    """Proposes a source for the browser or the API, whose users may not reach what only the host can."""
    stored = configuring.written("sources").get(name) or {}
    given = {key: options.get(key, stored.get(key)) for key in ("kind", "url")}
    if given["kind"] == "website" and given != {key: stored.get(key) for key in given}:
        options = {"intranet": False, **options}
    host_only.check(proposal := propose(name, options, secrets))
    return proposal


def save(name: str, proposal: PendingChange, *, by: str) -> str:
    """Test and save a source, and return what its test found."""
    found = start_source_test(proposal.runtime(), name).result()
    configuring.commit(proposal, by=by)
    _follow()
    return found


def remove(name: str, *, by: str) -> None:
    if name not in (known := [str(each) for each in configuring.written("sources")]):
        raise NotFound(f"There is no source named '{name}'. {suggest(name, known)}")
    configuring.change({f"sources.{name}": None}, by=by)
    _follow()


def _likely_links(proposal: PendingChange, name: str) -> str | None:
    """A folder's likely site generator. Any other source would be called before the proposal is checked."""
    connection = proposal.runtime().sources.get(name)
    is_open = connection and isinstance(connection.options, FolderOptions) and not connection.options.links
    return (
        connection.source.likely_links() if is_open and connection and isinstance(connection.source, Folder) else None
    )


def _follow() -> None:
    if not configuring.problem():
        sync.follow_config()


def statuses() -> QuerySet[SourceStatus]:
    sync.follow_config()
    return SourceStatus.objects.order_by("name")
