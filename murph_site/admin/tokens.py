from django import forms
from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest, HttpResponse

from integrations.admin.base import Menu
from integrations.admin.pages import PageAdmin, PageForm, submit
from murph_site.access import tokens
from murph_site.models import Token


class CreateForm(PageForm):
    permission, button = "murph_site.add_token", "create"
    name = forms.CharField(
        max_length=100,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="What it is for. The audit log shows it.",
    )
    scopes = forms.MultipleChoiceField(
        label="It may",
        widget=forms.CheckboxSelectMultiple,
        choices=[(scope, f"{may} ({scope})") for scope, may in tokens.ALLOWS.items()],
        error_messages={"required": "Tick at least one."},
    )
    secret = ""

    def save(self) -> str:
        self.secret = tokens.create(self.cleaned_data["name"], self.cleaned_data["scopes"], by=self.by)
        return f"The token {self.cleaned_data['name']} is made."


class RevokeForm(PageForm):
    permission, button = "murph_site.change_token", "revoke"
    revoke = forms.CharField(strip=False)

    def save(self) -> str:
        tokens.revoke(name := self.cleaned_data["revoke"], by=self.by)
        return f"The token {name} no longer works."


@admin.register(Token)
class TokenAdmin(PageAdmin):
    menu = Menu("Access", "API tokens", "key", 30)

    def overview(self, request: HttpRequest) -> HttpResponse:
        form = CreateForm(request)
        # A new token goes into this answer alone: across a redirect it would have to be stored.
        if (reloaded := submit(form, RevokeForm(request))) and not form.secret:
            return reloaded
        listed = Token.objects.order_by(F("revoked_at").desc(nulls_first=True), "name")
        return self.page(request, "access/tokens.html", tokens=listed, form=form)
