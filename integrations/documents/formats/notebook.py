"""Jupyter notebooks: their text, their code, and the output that is text."""

import json
import re
from typing import Any

from integrations.documents.formats import markdown
from integrations.documents.formats.files import File
from integrations.documents.formats.page import HtmlPage, code

# How Python shows a chart or another object that has no text.
_OBJECT = re.compile(r"\[?<[^\n]*>\]?")


def read(file: File) -> HtmlPage:
    notebook = json.loads(file.text())
    settings = notebook.get("metadata", {})
    language = settings.get("language_info", {}).get("name") or settings.get("kernelspec", {}).get("language", "")
    html = "".join(_cell(cell, language, file) for cell in notebook["cells"])
    return HtmlPage(markdown.tree(html), str(settings.get("title", "")), is_source=True)


def _cell(cell: dict[str, Any], language: str, file: File) -> str:
    tags = {tag.replace("_", "-") for tag in cell.get("metadata", {}).get("tags", ())}
    source = "" if "remove-input" in tags else "".join(cell.get("source", ""))
    if "remove-cell" in tags or cell["cell_type"] == "raw":
        return ""
    if cell["cell_type"] == "markdown":
        return markdown.as_html(source, file)
    outputs = () if "remove-output" in tags else cell.get("outputs", ())
    return code(source, language) + "".join(_output(each, file) for each in outputs)


def _output(output: dict[str, Any], file: File) -> str:
    forms = {kind: "".join(text) for kind, text in output.get("data", {}).items() if kind.startswith("text/")}
    if "text/markdown" in forms:
        return markdown.as_html(forms["text/markdown"], file)
    if "<table" in forms.get("text/html", ""):
        return forms["text/html"]
    text = forms.get("text/plain") or ("".join(output.get("text", "")) if output.get("name") != "stderr" else "")
    return "" if _OBJECT.fullmatch(text) else code(text, "output")
