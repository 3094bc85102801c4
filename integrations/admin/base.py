"""What the admin pages of every app share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.db import connection
from django.db.models import Model
from django.http import HttpRequest

from integrations.admin.merging import MergesEdits
from integrations.audit import audit

if TYPE_CHECKING:  # Unfold ships no types.
    ThemedAdmin = admin.ModelAdmin[Any]
else:
    from unfold.admin import ModelAdmin as ThemedAdmin


@dataclass(frozen=True)
class Menu:
    """A page's place: the sidebar has an entry for each section, whose pages are tabs in the order of their ranks."""

    section: str
    title: str
    # A Material Symbols name. The first page of a section lends it its own.
    icon: str
    rank: int = 50
    # How many things wait there.
    count: Callable[[], int] | None = None


def who(request: HttpRequest) -> str:
    return request.user.get_username()


class ModelAdmin(ThemedAdmin):
    """Its change form keeps what a colleague saved while it was open."""

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any) -> Any:
        form = super().get_form(request, obj, change, **options)
        return type(form.__name__, (MergesEdits, form), {}) if obj else form

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        """Without the menu that opens a related row in a pop-up: Murph's own pages do not work in one."""
        field = super().formfield_for_dbfield(db_field, request, **options)
        if field and isinstance(wrapper := field.widget, RelatedFieldWidgetWrapper):
            wrapper.can_add_related = wrapper.can_change_related = False
            wrapper.can_delete_related = wrapper.can_view_related = False
        return field

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listed = super().get_changelist_instance(request)
        if not (listed.query or listed.has_active_filters):
            # Where the whole is not counted, the theme would offer to "show all" of a list that is not filtered.
            listed.full_result_count = listed.result_count
        return listed

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        found = super().get_object(request, object_id, from_field)
        if found and request.method == "POST" and connection.in_atomic_block:
            # Two saves at once take turns, so the second is merged with the first.
            found.refresh_from_db(from_queryset=self.model._base_manager.select_for_update(no_key=True))
        return found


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
