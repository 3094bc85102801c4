"""The sidebar, and the tabs of each of its sections. An admin page joins them by having a `menu`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

from integrations.admin.base import Menu

# In groups, with a line between. A section that is not listed comes last.
ORDER = (
    ("Dashboard", "Review desk", "Briefs", "Activity", "Sessions", "Teammates", "Playground"),
    ("Sources", "Learning", "Policy", "Safety"),
    ("Guided set-up", "System", "Access"),
)
# Pages that no model has: the menu, the URL's name and the permission.
OTHERS = (
    (Menu("Dashboard", "Dashboard", "space_dashboard"), "admin:index", ""),
    (Menu("Teammates", "The week", "date_range", 20), "admin:coverage_week", "coverage.view_teammate"),
    (Menu("Guided set-up", "Guided set-up", "rocket_launch"), "setup", "murph_site.change_setup"),
    (Menu("Access", "Erasure", "ink_eraser", 95), "erase", "murph_site.erase_messages"),
)


@dataclass
class SidebarPage:
    menu: Menu
    link: str

    @cached_property
    def count(self) -> int:
        return self.menu.count() if self.menu.count else 0


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    pages = list(_pages(request))
    here = _current(request, pages)
    sections: dict[str, list[SidebarPage]] = {}
    for page in sorted(pages, key=lambda page: page.menu.rank):
        sections.setdefault(page.menu.section, []).append(page)
    groups = [[_entry(sections.pop(name), here) for name in group if name in sections] for group in ORDER]
    groups[-1] += [_entry(unlisted, here) for unlisted in sections.values()]
    return [{"items": items, "separator": bool(at)} for at, items in enumerate(groups) if items]


def current_page(request: HttpRequest) -> dict[str, Any]:
    """A context processor, for the page's heading."""
    return {"current_page": cache(lambda: _current(request, list(_pages(request))))}


def _entry(pages: list[SidebarPage], here: SidebarPage | None) -> dict[str, Any]:
    first = pages[0]
    tabs = [{"title": page.menu.title, "link": page.link, "active": page is here} | _count([page]) for page in pages]
    entry = {"title": first.menu.section, "icon": first.menu.icon, "link": first.link, "active": here in pages}
    return entry | _count(pages) | {"tabs": tabs if len(tabs) > 1 else []}


def _count(pages: list[SidebarPage]) -> dict[str, Any]:
    return {"counts": any(page.menu.count for page in pages), "count": sum(page.count for page in pages)}


def _current(request: HttpRequest, pages: list[SidebarPage]) -> SidebarPage | None:
    """Every path starts with the dashboard's, so that one must match whole."""
    home = reverse("admin:index")
    above = (
        page for page in pages if request.path.startswith(page.link) and (page.link != home or request.path == home)
    )
    return max(above, key=lambda page: len(page.link), default=None)


def _pages(request: HttpRequest) -> Iterator[SidebarPage]:
    for menu, name, permission in OTHERS:
        if not permission or request.user.has_perm(permission):
            yield SidebarPage(menu, reverse(name))
    for page in admin.site._registry.values():
        if hasattr(page, "menu") and page.has_view_permission(request):
            yield SidebarPage(page.menu, reverse(f"admin:{page.opts.app_label}_{page.opts.model_name}_changelist"))
