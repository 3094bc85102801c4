"""Roles: the built-in ones to read, and a team's own to edit."""

from itertools import groupby
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from integrations.admin.base import AuditedAdmin, Menu
from murph_site.access import users
from murph_site.access.groups import ROLES


class RoleForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_name(self) -> str:
        if users.is_taken(name := str(self.cleaned_data["name"]), but=self.instance.pk):
            raise forms.ValidationError("There is already a role of that name.")
        return name


@admin.register(Group)
class RolesAdmin(auth_admin.GroupAdmin, AuditedAdmin):
    menu = Menu("Access", "Roles", "group", 20)
    form = RoleForm
    list_display = ["name", "may", "people"]
    readonly_fields = ["rights"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return super().get_queryset(request).annotate(members=Count("user", filter=Q(user__is_active=True)))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Roles"})

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["name", "permissions" if self.has_change_permission(request, obj) or not obj else "rights"]

    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **options: Any) -> Any:
        field: Any = super().formfield_for_manytomany(db_field, request, queryset=_offered(), **options)
        field.label_from_instance = lambda each: f"{each.content_type.name.capitalize()}: {_verb(each)}"
        field.help_text = "Double-click one to move it. Built-in roles show what is usual."
        return field

    @admin.display(description="may")
    def rights(self, group: Group) -> str:
        by_thing = groupby(_offered().filter(group=group), key=lambda each: each.content_type.name)
        lines = ((thing.capitalize(), ", ".join(map(_verb, held))) for thing, held in by_thing)
        return format_html_join("", "<p><strong>{}</strong>: {}</p>", lines)

    def may(self, group: Group) -> str:
        return f"{role.summary}. Built in, and read-only" if (role := ROLES.get(group.name)) else "What you chose"

    def people(self, group: Any) -> int:
        return int(group.members)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.name in ROLES) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.name in ROLES) and super().has_delete_permission(request, obj)


def _offered() -> QuerySet[Permission]:
    """The permissions that a role can be given. Those of libraries govern no page here."""
    ours = Permission.objects.filter(content_type__app_label__in=[*settings.MURPH_APPS, "auth"])
    return ours.select_related("content_type")


def _verb(permission: Permission) -> str:
    """A permission's verb: `view`, for "Can view session"."""
    return permission.name.removeprefix("Can ").removesuffix(f" {permission.content_type.name}")
