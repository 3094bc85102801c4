"""A file in a repository as a document."""

from base64 import b64decode
from pathlib import PurePosixPath
from urllib.parse import quote

from integrations.documents.passages import pack
from integrations.errors import MurphError, NotFound
from integrations.http import Json
from integrations.sources.base import Document
from integrations.sources.formats import MARKUP
from integrations.sources.github.api import Api

# GitHub's contents route gives no more.
MAX_BYTES = 1_000_000
CODE_CHARACTERS = 900


def is_visible(path: str) -> bool:
    """Hidden files hold settings and secrets. This also keeps `..` from leading out of the repository."""
    return not any(
        not part or part == "node_modules" or (part.startswith(".") and part != ".github") for part in path.split("/")
    )


def read_file(api: Api, repo: Json, key: str, path: str, ref: str, unless_version: str) -> Document | None:
    elsewhere = ref not in ("", "HEAD", repo["default_branch"])
    route = f"/repos/{repo['full_name']}/contents/{quote(path)}"
    file = api.json("GET", route, params={"ref": ref} if elsewhere else None)
    if not isinstance(file, dict) or file["type"] != "file":
        raise NotFound(f"{key} is not a file.")
    if file["sha"] == unless_version:
        return None
    if file["size"] > MAX_BYTES:
        raise MurphError(f"{key} is over {MAX_BYTES // 1_000_000} MB.")
    try:
        text = b64decode(file["content"]).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeError as error:
        raise MurphError(f"{key} is not UTF-8 text.") from error
    convert = MARKUP.get(PurePosixPath(path).suffix.lower())
    title, markdown = convert(text) if convert else ("", _fenced(text))
    # A commit from anyone's fork can be reached through a public repository's own address.
    return Document(key, file["sha"], title or key, markdown, file["html_url"], elsewhere and not repo["private"])


def _fenced(code: str) -> str:
    """Several short blocks, so that each passage is whole Markdown."""
    fence = "~~~~~~" if "```" in code else "```"
    return "\n\n".join(f"{fence}\n{part}\n{fence}" for part in pack(code.split("\n"), "\n", CODE_CHARACTERS))
