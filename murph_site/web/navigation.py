"""The sidebar. An admin page joins it by having a `menu`."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

GROUPS = ("Cover", "Learn", "Safety", "Set up", "Access")


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    groups: dict[str, list[dict[str, Any]]] = {group: [] for group in GROUPS}
    groups["Cover"].append({"title": "Dashboard", "icon": "space_dashboard", "link": reverse("admin:index")})
    pages = [(page.menu, page) for page in admin.site._registry.values() if hasattr(page, "menu")]
    for menu, page in sorted(pages, key=lambda each: each[0].rank):
        if page.has_view_permission(request):
            link = reverse(f"admin:{page.opts.app_label}_{page.opts.model_name}_changelist")
            item = {"title": menu.title, "icon": menu.icon, "link": link}
            groups[menu.group].append(item | {"counts": bool(menu.count), "count": menu.count and menu.count()})
    if request.user.has_perm("murph_site.change_setup"):
        groups["Set up"].insert(0, {"title": "Guided set-up", "icon": "rocket_launch", "link": reverse("setup")})
    if request.user.has_perm("murph_site.erase_messages"):
        groups["Access"].append({"title": "Erasure", "icon": "ink_eraser", "link": reverse("erase")})
    return [{"title": group, "items": items} for group, items in groups.items() if items]
