"""Roles: the built-in ones to read, and a team's own to edit."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from integrations.admin.base import AuditedAdmin, Menu
from murph_site.access.groups import ROLES


@admin.register(Group)
class RolesAdmin(auth_admin.GroupAdmin, AuditedAdmin):
    menu = Menu("Access", "Roles", "group", 20)
    list_display = ["name", "may", "people"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return super().get_queryset(request).annotate(members=Count("user", filter=Q(user__is_active=True)))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": "Roles"})

    def may(self, group: Group) -> str:
        return f"{role.summary}. Built in, and read-only" if (role := ROLES.get(group.name)) else "What you chose"

    def people(self, group: Any) -> int:
        return int(group.members)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.name in ROLES) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.name in ROLES) and super().has_delete_permission(request, obj)
