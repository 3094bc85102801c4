from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.text import Truncator

from coverage.memory import notes
from coverage.memory.recap import recap
from coverage.models import Channel, Memory, Thread
from coverage.models.chat import KEY_LENGTH
from integrations.admin.base import AuditedAdmin, Menu
from integrations.admin.lists import RowsAdmin
from integrations.admin.names import WorkspaceField, WorkspaceFilter
from integrations.channels.base import Audience

RECENT_THREADS = 100


class MemoryForm(forms.ModelForm[Memory]):
    workspace = WorkspaceField(max_length=KEY_LENGTH, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "thread" not in self.fields:  # Someone who may only look.
            return
        fields: dict[str, Any] = self.fields
        recent = Thread.objects.filter(runs__isnull=False).order_by("-pk").values_list("pk", flat=True).distinct()
        offered = [*recent[:RECENT_THREADS], self.instance.thread_id or 0]
        fields["text"].widget.attrs["rows"] = 4
        fields["thread"].queryset = Thread.objects.filter(pk__in=offered).select_related("channel").order_by("-pk")
        fields["thread"].label_from_instance = lambda thread: f"{thread.channel}: {_opening(thread)}"
        fields["channel"].queryset = Channel.objects.order_by("workspace", "name", "key")
        fields["channel"].label_from_instance = Channel.with_workspace

    def clean_workspace(self) -> str:
        workspace: str = self.cleaned_data["workspace"]
        if not (workspace or self.data.get("channel") or self.data.get("thread")):
            raise forms.ValidationError("Name a workspace, or choose a channel or a thread.")
        if workspace and workspace != "web" and ":" not in workspace:
            raise forms.ValidationError(f"Murph knows no workspace called '{workspace}'. The built-in one is web.")
        return workspace


def _opening(thread: Thread) -> str:
    return Truncator(thread.messages.filter(deleted=False).values_list("text", flat=True).first() or "").chars(70)


@admin.register(Memory)
class MemoryAdmin(RowsAdmin, AuditedAdmin):
    menu = Menu("Learning", "Memory", "psychology", 60)
    intro = "Notes that help a model to understand questions and to find evidence. A note never supports a fact."
    row_template = "coverage/memory_row.html"
    empty_text = "Add a note to tell the model what your team's names mean, or where to look."
    form = MemoryForm
    readonly_fields = ["thread_so_far"]
    list_filter = [("workspace", WorkspaceFilter), "reach"]
    list_select_related = ["channel"]
    search_fields = ["text"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["text", "workspace", "channel", "thread", "reach", *(["thread_so_far"] if obj and obj.thread else [])]

    def thread_so_far(self, note: Memory) -> str:
        lines = recap(note.thread_id, Audience.TEAM) if note.thread_id else []
        return format_html_join("", "<p>{}</p>", ([line] for line in lines)) or "-"

    def save_model(self, request: HttpRequest, obj: Memory, form: Any, change: bool) -> None:
        notes.save(obj)

    def delete_model(self, request: HttpRequest, obj: Memory) -> None:
        notes.forget(Memory.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        notes.forget(queryset)
