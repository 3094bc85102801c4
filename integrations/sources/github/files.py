"""A file in a repository as a document."""

from base64 import b64decode
from dataclasses import replace
from urllib.parse import quote

from integrations.documents.converting import convert
from integrations.documents.decoding import decode
from integrations.documents.formats import is_readable
from integrations.documents.formats.files import Provenance
from integrations.documents.passages import pack
from integrations.documents.publishing import Site
from integrations.errors import MurphError, NotFound
from integrations.http import Json
from integrations.sources.base import Document
from integrations.sources.github.api import GitHubApi
from integrations.text.secrets import mask

# GitHub's contents route gives no more.
MAX_BYTES = 1_000_000
CODE_CHARACTERS = 900


def is_visible(path: str) -> bool:
    """Hidden files hold settings and secrets. This also keeps `..` from leading out of the repository."""
    return not any(
        not part or part == "node_modules" or (part.startswith(".") and part != ".github") for part in path.split("/")
    )


def read_file(
    api: GitHubApi, repo: Json, key: str, path: str, ref: str, unless_version: str, site: Site | None
) -> Document | None:
    elsewhere = ref not in ("", "HEAD", repo["default_branch"])
    route = f"/repos/{repo['full_name']}/contents/{quote(path)}"
    file = api.json("GET", route, params={"ref": ref} if elsewhere else None)
    if not isinstance(file, dict) or file["type"] != "file":
        raise NotFound(f"{key} is not a file.")
    if file["sha"] == unless_version:
        return None
    if file["size"] > MAX_BYTES:
        raise MurphError(f"{key} is over {MAX_BYTES // 1_000_000} MB.")
    data, url = b64decode(file["content"]), file["html_url"]
    if is_readable(path):
        if elsewhere or not (site and site.builds(path) and site.address(path)):
            site = Site(url.rsplit("/", path.count("/") + 1)[0], "github")
        document = convert(data, path, Provenance(site=site))
    else:
        document = Document(key, "", "", _fenced(mask(decode(data, key))), url, converted=True)
    # A commit from anyone's fork can be reached through a public repository's own address.
    untrusted = elsewhere and not repo["private"]
    return replace(document, key=key, version=file["sha"], title=document.title or key, untrusted=untrusted)


def _fenced(code: str) -> str:
    """A source file as several short code blocks, so that each passage is whole Markdown."""
    fence = "~~~~~~" if "```" in code else "```"
    return "\n\n".join(f"{fence}\n{part}\n{fence}" for part in pack(code.split("\n"), "\n", CODE_CHARACTERS))
