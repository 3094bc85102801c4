"""What the admin pages of every app share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminTextInputWidget

from integrations.audit import audit

if TYPE_CHECKING:  # Unfold ships no types.
    ModelAdmin = admin.ModelAdmin[Any]
else:
    from unfold.admin import ModelAdmin


@dataclass(frozen=True)
class Menu:
    """A page's place in the sidebar. The icon is a Material Symbols name."""

    group: str
    title: str
    icon: str
    rank: int = 50
    # How many things wait there.
    count: Callable[[], int] | None = None


def who(request: HttpRequest) -> str:
    return request.user.get_username()


class AuditedAdmin(ModelAdmin):
    """Copies the admin's own change history to the audit log."""

    def log_addition(self, request: HttpRequest, obj: Model, message: Any) -> Any:
        audit.record(who(request), f"added {obj._meta.verbose_name}", obj)
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Model, message: Any) -> Any:
        audit.record(who(request), f"changed {obj._meta.verbose_name}", obj, changes=message)
        return super().log_change(request, obj, message)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for obj in queryset:
            audit.record(who(request), f"deleted {obj._meta.verbose_name}", obj)
        return super().log_deletions(request, queryset)


class ReadOnlyAdmin(ModelAdmin):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ListField(forms.Field):
    """A JSON list of strings, typed with commas between them."""

    widget = UnfoldAdminTextInputWidget

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [item for part in (value or "").replace(";", ",").split(",") if (item := part.strip())]
