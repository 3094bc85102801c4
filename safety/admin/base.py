from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.text import Truncator

from integrations.admin.names import SearchesNames
from integrations.admin.pages import PageAdmin
from integrations.channels import names
from safety.models import Person, Screened


class SafetyAdmin(PageAdmin, SearchesNames):
    """A list under a few words that explain it, whose rows open a page of their own."""

    intro: str
    list_before_template = "safety/intro.html"

    def show(self, request: HttpRequest, template: str, row: Any, **context: Any) -> HttpResponse:
        return self.page(request, template, **{"title": str(row), "original": row} | context)


class ReasonField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(max_length=2000, error_messages={"required": "Give one. It goes in the audit log."})


def badge(tone: str, label: str) -> str:
    return format_html('<span class="m-badge is-{}">{}</span>', tone, label)


def excerpt(screened: Screened) -> str:
    return Truncator(screened.text).chars(60) or "(no text)"


def name_of(row: Person | Screened) -> str:
    return names.person(row.workspace, row.user)


def place_of(screened: Screened) -> str:
    """The channel that a message was written in, or the integrator that sent it."""
    return (
        names.channel(screened.workspace, screened.channel) if screened.channel else names.workspace(screened.workspace)
    )
