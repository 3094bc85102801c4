"""reStructuredText, with Sphinx's directives and roles, which Docutils alone would drop."""

import re
from collections import defaultdict
from html import escape
from typing import Any

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en
from docutils.statemachine import string2lines
from docutils.utils import unescape
from lxml.html import HtmlElement

from integrations.documents.formats import snippets
from integrations.documents.formats.files import File, gap
from integrations.documents.formats.page import HtmlPage, code, element, parse, words_of

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "warning_stream": False,
    "report_level": 3,
    "halt_level": 5,
    "traceback": True,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "strip_comments": True,
    "syntax_highlight": "none",
    "embed_stylesheet": False,
    "auto_id_prefix": "id",
    "line_length_limit": 10_000_000,
}
_VERSIONS = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
}
_UNSEEN = {
    *(
        "toctree",
        "contents",
        "index",
        "highlight",
        "currentmodule",
        "module",
        "meta",
        "tabularcolumns",
        "todo",
        "image",
    ),
    *(
        "sectionauthor",
        "moduleauthor",
        "default-domain",
        "default-role",
        "testsetup",
        "testcleanup",
        "program",
        "sectnum",
    ),
}
_CODE = {
    "code",
    "code-block",
    "sourcecode",
    "code-tab",
    "doctest",
    "testcode",
    "testoutput",
    "math",
    "mermaid",
    "prompt",
}
# Their argument is a setting, not words for the reader.
_UNTITLED = {"only", "ifconfig", "hlist", "glossary", "grid", "figure", "container", "rst-class", "tabs", "tab-set"}
_PROSE_ROLES = {"ref", "term", "doc", "numref", "abbr", "dfn", "guilabel", "menuselection", "download", "any"}
_LIST_TYPES = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_TITLED = re.compile(r"(.+?)\s*<([^<>]+)>$", re.DOTALL)


def read(file: File) -> HtmlPage:
    text = file.text()
    _register(text)
    settings = _SETTINGS | {"murph_file": file}
    body = parse("<body>" + publish_parts(text, writer="html5", settings_overrides=settings)["body"])
    _tidy(body)
    fields = {words_of(name).rstrip(":").lower(): name.getnext() for name in body.xpath("//body/dl[1]/dt")}
    return HtmlPage(body, matter={name: words_of(value) for name, value in fields.items()}, is_source=True)


def _register(text: str) -> None:
    """Every project has directives and roles of its own, so each name that the text uses gets a reader."""
    for name in {name.lower() for name in re.findall(r"\.\. (?:\|[^|\n]+\| )?([\w:.+-]+?) ?::", text)}:
        if name in (*_UNSEEN, *_CODE, *_UNTITLED, "include", "raw") or name not in en.directives:
            directives.register_directive(name, _Any)
    for name in {name.lower() for name in re.findall(r":([a-zA-Z][\w:.+-]{0,40}):`", text)}:
        if name not in en.roles or name == "math":
            roles.register_local_role(name, _role)


def _tidy(body: HtmlElement) -> None:
    # Of an error, only the text that Docutils could not read stays.
    for message in body.find_class("system-message"):
        message.tag, message[:] = "div", message.findall("pre")
    for part in body.find_class("system-messages"):
        part.drop_tree()
    for part in body.find_class("problematic"):
        part.attrib.clear()
        # A substitution such as `|version|` that only the project's settings define.
        if re.fullmatch(r"\|[^|]+\|_*", part.text or ""):
            part.text = gap(part.text or "")
        if (link := part.getparent()) is not None and link.tag == "a":
            link.attrib.clear()
    for literal in body.xpath("//span[contains(@class, 'literal')] | //cite"):
        literal.tag = "code"
    # Writers indent to lay a page out, far more often than to quote.
    for indented in body.iter("blockquote"):
        indented.tag = "div"
    for numbered in body.iter("ol"):
        numbered.set("type", next((_LIST_TYPES[name] for name in numbered.classes if name in _LIST_TYPES), "1"))
    # A repeated heading gets a number that depends on the project's extensions. A label or a parent is sure to exist.
    for section in body.iter("section"):
        names = section.xpath("@id") + section.xpath("span/@id") + section.xpath("../@id")
        section.set("id", next((name for name in names if not re.fullmatch(r"id\d+", name)), ""))


class _Options(defaultdict[str, Any]):
    def __bool__(self) -> bool:
        return True


class _Any(Directive):
    optional_arguments, final_argument_whitespace, has_content = 1, True, True
    option_spec = _Options(lambda: directives.unchanged)

    def run(self) -> list[nodes.Node]:
        name, argument = self.name.lower(), "".join(self.arguments)
        if name in _UNSEEN or (name == "raw" and argument != "html"):
            return []
        if name in ("include", "literalinclude"):
            return self._include(argument, as_code=name != "include" or bool({"literal", "code"} & self.options.keys()))
        if name.startswith("auto") or name == "program-output":
            return [nodes.paragraph("", gap(f"{name} {argument}"))]
        if name in _CODE or name == "raw":
            language, _, first_lines = ("", "", argument) if name == "math" else argument.partition("\n")
            text = "\n".join([first_lines, *self.content])
            return [nodes.raw("", text if name == "raw" else code(text, language), format="html")]
        return [self._box(name, "" if name in _UNTITLED else argument)]

    def _box(self, name: str, argument: str) -> nodes.Element:
        box: nodes.Element = nodes.container()
        if name in _VERSIONS or name == "seealso":
            version, _, argument = (
                (" ".join(argument.split())).partition(" ") if name in _VERSIONS else ("", "", argument)
            )
            box = nodes.admonition("", nodes.title("", f"{_VERSIONS.get(name, 'See also')} {version}".strip()))
            box["classes"] = ["note"]
            box += nodes.paragraph("", "", *self.state.inline_text(argument, self.lineno)[0])
        elif argument:
            label = element("code", escape(argument)) if re.search(r"[_(*]|^-", argument) else escape(argument)
            box += nodes.raw("", element("summary", label), format="html")
        self.state.nested_parse(self.content, self.content_offset, box)
        return box

    def _include(self, path: str, *, as_code: bool) -> list[nodes.Node]:
        if path.startswith("<"):  # One of Docutils' own lists of signs.
            return []
        if (text := snippets.part(self.state.document.settings.murph_file.include(path), self.options)) is None:
            return [nodes.paragraph("", gap(path))]
        if as_code:
            return [nodes.raw("", code(text, self.options.get("language", "")), format="html")]
        _register(text)
        self.state_machine.insert_input(string2lines(text, convert_whitespace=True), path)
        return []


def _role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    text, name = unescape(text, restore_backslashes=name == "math"), name.lower()
    titled = _TITLED.match(text) if name not in ("file", "samp", "command", "math") else None
    label, target = titled.groups() if titled else (text, text)
    if name == "doc":
        return [nodes.reference(raw, label, refuri=f"{target}.rst")], []
    if name in ("del", "strike", "strikethrough"):
        return [], []
    if titled or name in _PROSE_ROLES:
        return [nodes.Text(label)], []
    return [
        nodes.literal(raw, label.rpartition(".")[2] if label[:1] == "~" and "/" not in label else label.lstrip("!@"))
    ], []
