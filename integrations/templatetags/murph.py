import re
from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from integrations.documents.markup import plain
from integrations.text.times import shown

register = template.Library()

# No HTML, links or images: a reply may hold whatever a source did.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    ["blockquote", "list", "fence", "backticks", "emphasis", "newline", "escape"]
)
UNITS = (("d", 86_400, 2), ("h", 3600, 1.5), ("min", 60, 1.5), ("s", 1, 1))


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<span class="material-symbols-outlined m-icon" aria-hidden="true">{}</span>', name)


@register.filter
def duration(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    for unit, size, least in UNITS:
        if seconds >= size * least:
            return f"{seconds / size:.{int(seconds < 10)}f}\u00a0{unit}"
    return f"{seconds * 1000:.0f}\u00a0ms"


@register.filter
def ago(when: datetime) -> SafeString:
    """A time as `3 h ago`, or as `in 3 h`."""
    span = timezone.now() - when
    words = "just now" if timedelta(0) <= span < timedelta(seconds=90) else f"{duration(span)} ago"
    words = f"in {duration(span)}" if span < timedelta(0) else words
    return format_html('<time datetime="{}" title="{}">{}</time>', when.isoformat(), shown(when), words)


@register.filter
def moment(when: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', when.isoformat(), shown(when))


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def count(number: int) -> str:
    return f"{number:,}"


@register.filter
def words(name: str) -> str:
    """`low_confidence` as `Low confidence`."""
    return name.replace("_", " ").capitalize()


@register.filter
def web_link(url: str | None) -> str:
    """The link, or an empty string unless it is safe in an `href`. A source chooses its own links."""
    return url if url and url.lower().startswith(("https://", "http://")) else ""


@register.filter
def prose(markdown: str) -> str:
    """The words of Markdown, on one line."""
    return plain(" ".join(line.lstrip("> ") for line in markdown.splitlines()))


@register.filter
def commands(text: str) -> SafeString:
    """A message as Murph writes it for a terminal too, with what stands between backticks as code."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(_MARKDOWN.render(text))
