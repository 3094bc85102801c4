"""Places in an app's pages that the apps above it fill, so that it need not know their pages."""

from django import template
from django.utils.safestring import SafeString

register = template.Library()

_templates: dict[str, str] = {}


def fill(slot: str, template_name: str) -> None:
    _templates[slot] = template_name


@register.simple_tag(takes_context=True, name="slot")
def render_slot(context: template.Context, slot: str, **values: object) -> SafeString:
    if slot not in _templates or not context.template:
        return SafeString()
    with context.push(**values):
        return context.template.engine.get_template(_templates[slot]).render(context)
