from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from integrations.admin.base import Menu, ReadOnlyAdmin, who
from integrations.runtime import runtime
from safety.knowledge import precedents
from safety.models import KnowledgeExport, Precedent


@admin.register(Precedent)
class PrecedentAdmin(ReadOnlyAdmin):
    menu = Menu("Safety", "Knowledge base", "psychology", 50)
    empty_text = "When you decide an escalation or approve a drafted pattern, you can keep its conversation here."
    list_display = ["conversation", "pattern", "added_by", "added_at"]
    fields = ["text", "screened", "pattern", "added_by", "added_at"]
    search_fields = ["text"]
    actions = ["remove"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        export = KnowledgeExport.objects.exclude(error="").first()
        if export and runtime.current().config.safety.knowledge_base:
            messages.error(request, f"Bedrock is behind, and Murph tries again each minute. {export.error}")
        return super().changelist_view(request, {"title": self.menu.title})

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("safety.delete_precedent")

    def conversation(self, precedent: Precedent) -> str:
        return Truncator(precedent.text).chars(100)

    @admin.action(description="Remove the selected precedents", permissions=["remove"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Precedent]) -> None:
        precedents.remove(chosen, by=who(request))
        self.message_user(request, "Removed. They have stopped counting.")
