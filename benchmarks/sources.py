"""`murph sources sync` for each kind of source and file, first and with nothing changed: python -m benchmarks.sources

A small source has 10 pages, slides, cells or tens of rows, and a large one 300. Services are stand-ins on loopback.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import compare, milliseconds
from tests.fakes.confluence import FakeConfluence
from tests.fakes.drive import FakeDrive
from tests.fakes.jira import FakeJira
from tests.fakes.website import FakeWebsite
from tests.support import environment, files
from tests.support.host import Host

SIZES = (10, 300)

Pages = list[tuple[str, str]]


def rows(pages: Pages) -> list[list[str]]:
    return [["Service", "Port"], *([title, str(8000 + port)] for title, _ in pages for port in range(10))]


def notebook(pages: Pages) -> bytes:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": f"# {title}\n\n{text}"} for title, text in pages]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode()


def write_on(slide: Any, text: str) -> None:
    slide.placeholders[1].text = text


FILES: dict[str, Callable[[Pages], bytes]] = {
    "csv": lambda pages: "\n".join(map(",".join, rows(pages))).encode(),
    "xlsx": lambda pages: files.xlsx(rows(pages)),
    "pptx": lambda pages: files.pptx(*((title, partial(write_on, text=text)) for title, text in pages)),
    "pdf": lambda pages: files.pdf(*(files.text_lines(*page) for page in pages)),
    "ipynb": notebook,
}
SERVICES: dict[type, Callable[[Any, int, str, str], object]] = {
    FakeWebsite: lambda site, number, title, text: site.add(f"/docs/{number}/", f"<h1>{title}</h1><p>{text}</p>"),
    FakeConfluence: lambda wiki, _, title, text: wiki.add(title, f"<p>{text}</p>"),
    FakeJira: lambda jira, number, title, text: jira.add(f"OPS-{number}", title, f"<p>{text}</p>"),
    FakeDrive: lambda drive, _, title, text: drive.add(title, text),
}


@contextmanager
def new_host() -> Iterator[Host]:
    with TemporaryDirectory() as root, Host(Path(root)) as host:
        host.run("users", "list", check=True)  # Migrates.
        yield host


def syncs(host: Host, name: str, options: dict[str, Any]) -> dict[str, float]:
    host.configure(sources={name: options})
    sync = partial(host.run, "sources", "sync", check=True)
    return {f"{name}, {when}": milliseconds(sync) for when in ("first", "again")}


def measure(size: int) -> dict[str, float]:
    pages = [(f"Service {n}", f"It restarts at {n % 24}:00, and team {n * 7} owns it.") for n in range(1, size + 1)]
    results: dict[str, float] = {}
    with new_host() as host:
        for suffix, write in FILES.items():
            (folder := host.root / suffix).mkdir()
            (folder / f"services.{suffix}").write_bytes(write(pages))
            results |= syncs(host, suffix, {"kind": "folder", "path": str(folder)})
        for fake, add in SERVICES.items():
            with fake() as service:
                for number, page in enumerate(pages, 1):
                    add(service, number, *page)
                host.env |= service.secrets
                results |= syncs(host, service.options["kind"], service.options)
    return results


if __name__ == "__main__":
    environment.isolate()
    compare(*map(measure, SIZES))
