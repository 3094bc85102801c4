"""The pages that say no: what happened, and what to do next."""

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views import defaults


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "Your roles do not include this. An admin can give you another under People."
    return _page(request, 403, "lock", "You may not do that", text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.startswith("/admin/"):
        return defaults.page_not_found(request, exception)
    return _page(request, 404, "search_off", "There is no such page", "What it showed may have been deleted or erased.")


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = "Nothing was saved. Go back, copy what you typed, reload the page and send it again. Murph needs cookies."
    return _page(request, 403, "history", "That form has expired", text)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    text = f"There were too many wrong passwords for this name. The lock ends within {minutes} minutes."
    return _page(request, 429, "lock_clock", "Logging in is locked for now", text)


def _page(request: HttpRequest, status: int, icon: str, title: str, text: str) -> HttpResponse:
    frame = "murph/page.html" if admin.site.has_permission(request) else "unfold/layouts/unauthenticated.html"
    context = admin.site.each_context(request) | {"frame": frame, "icon": icon, "title": title, "text": text}
    return render(request, "murph/refusal.html", context, status=status)
