"""The sidebar. An admin page joins it by having a `menu`."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

GROUPS = ("Cover", "Safety", "Set up", "Access")


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    groups: dict[str, list[dict[str, str]]] = {group: [] for group in GROUPS}
    pages = [(page.menu, page) for page in admin.site._registry.values() if hasattr(page, "menu")]
    for menu, page in sorted(pages, key=lambda each: each[0].rank):
        if page.has_view_permission(request):
            link = reverse(f"admin:{page.opts.app_label}_{page.opts.model_name}_changelist")
            groups[menu.group].append({"title": menu.title, "icon": menu.icon, "link": link})
    return [{"title": group, "items": items} for group, items in groups.items() if items]
