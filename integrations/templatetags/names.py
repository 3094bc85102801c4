"""Names in place of ids: `{{ message.actor|person_in:workspace }}`."""

from django import template

from integrations.channels import names

register = template.Library()


@register.filter
def person_in(actor: str, workspace: str) -> str:
    return names.person(workspace, actor)


@register.filter
def workspace_name(key: str) -> str:
    return names.workspace(key)
