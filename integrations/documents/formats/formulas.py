"""Formulas, in MathML or from Word's equation editor, as one line of text. Their digits must never run together."""

import re

from lxml import etree
from lxml.html import HtmlElement

from integrations.documents.formats.files import gap
from integrations.documents.formats.spans import shifted

_TEXTS = {"mi", "mn", "mo", "mtext", "t"}
_GROUPS = {"math", "mrow", "mstyle", "semantics", "oMathPara", "oMath", "r", "e", "sup", "sub", "num", "den"}
_NOT_SHOWN = re.compile(r"annotation.*|\w+Pr")


def spell_out(body: HtmlElement) -> None:
    for formula in list(body.iter("math")):
        formula.tag, formula.text, formula[:] = "span", as_line(formula), []


def as_line(formula: etree._Element) -> str:
    """A formula as text. One with more than powers, indices and fractions is a gap, since a part would mislead."""
    try:
        return _line(formula)
    except ValueError:
        return gap("a formula")


def _line(node: etree._Element) -> str:
    if (name := _name(node)) in _TEXTS:
        return node.text or ""
    match name, [_line(part) for part in node.iterchildren("*") if not _NOT_SHOWN.fullmatch(_name(part))]:
        case "msup" | "sSup" | "msub" | "sSub", [base, shift]:
            return base + shifted(shift, is_raised=name.endswith("up"))
        case "mfrac" | "f", [_, _] as parts:
            return f"({'/'.join(part if part.isalnum() else f'({part})' for part in parts)})"
        case _, parts if name in _GROUPS:
            return "".join(parts) or (node.text or "").strip()
    raise ValueError(name)


def _name(node: etree._Element) -> str:
    return re.sub(r".*[}:]", "", str(node.tag))
