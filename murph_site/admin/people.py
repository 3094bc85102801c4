"""The people who log in, and their roles."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from coverage.chat import accounts
from integrations.admin.base import Menu
from integrations.admin.merging import MergesEdits
from integrations.admin.names import PersonField, WorkspaceField
from integrations.admin.pages import PageAdmin, PageForm, submit
from integrations.errors import MurphError
from murph_site.access import groups, users


class RolesForm(PageForm):
    email = forms.EmailField(required=False, help_text="For alerts that cannot go by chat.")
    roles = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, choices=groups.choices, required=False)


class AddForm(RolesForm):
    permission, button = "auth.add_user", "add"
    field_order = ["name", "email", "password", "roles"]
    name = forms.CharField(max_length=150, widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Leave it empty, and Murph makes one up.",
    )

    def save(self) -> str:
        given = self.cleaned_data
        if not given["roles"]:
            raise MurphError("Choose a role. Without one, they would see nothing.")
        password = users.add(given["name"], given["roles"], given["password"], by=self.by, email=given["email"])
        return f"{given['name']} can now log in." + ("" if given["password"] else _shown_once(password))


class PersonForm(PageForm):
    permission = "auth.change_user"

    def __init__(self, request: HttpRequest, person: User, **options: Any) -> None:
        super().__init__(request, **options)
        self.person, self.name = person, person.username


class EditForm(MergesEdits, PersonForm, RolesForm):
    button = "save"

    def __init__(self, request: HttpRequest, person: User) -> None:
        super().__init__(request, person, initial={"email": person.email, "roles": users.roles_of(person)})

    def save(self) -> str:
        given = self.cleaned_data
        users.set_roles(self.name, given["roles"], by=self.by, email=given["email"])
        return "Saved."


class PasswordForm(PersonForm):
    button = "password"

    def save(self) -> str:
        if self.person == self.request.user:
            raise MurphError("Change your own password from the menu under your name.")
        password = users.reset_password(self.name, by=self.by)
        return f"{self.name} is logged out everywhere.{_shown_once(password)}"


class ActiveForm(PersonForm):
    button = "active"
    active = forms.BooleanField(required=False)

    def save(self) -> str:
        users.set_active(self.name, active := self.cleaned_data["active"], by=self.by)
        return f"{self.name} can log in again." if active else f"{self.name} is disabled, and logged out everywhere."


class DeleteForm(PersonForm):
    permission, button = "auth.delete_user", "delete"

    def save(self) -> str:
        users.delete(self.name, by=self.by)
        return f"{self.name} is deleted. The audit log keeps what they did."


class LinkForm(PersonForm):
    button = "link"
    workspace = WorkspaceField()
    actor = PersonField(label="Person in that workspace", help_text="Type or pick their name in chat.")

    def save(self) -> str:
        accounts.link(self.person, self.cleaned_data["workspace"], self.cleaned_data["actor"], by=self.by)
        return f"That chat account now acts with the roles of {self.name}."


class UnlinkForm(PersonForm):
    button = "unlink"
    unlink = forms.IntegerField(min_value=0, max_value=2**62)

    def save(self) -> str:
        accounts.unlink(self.person, self.cleaned_data["unlink"], by=self.by)
        return "The chat account is no longer linked."


@admin.register(User)
class PeopleAdmin(PageAdmin):
    menu = Menu("Access", "People", "person", 10)

    def overview(self, request: HttpRequest) -> HttpResponse:
        everyone = User.objects.order_by("-is_active", "username").prefetch_related("groups", "socialaccount_set")
        people = [(person, users.roles_of(person)) for person in everyone]
        return submit(form := AddForm(request)) or self.page(request, "access/people.html", people=people, form=form)

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        person = get_object_or_404(User, pk=pk)
        if submit(DeleteForm(request, person)):
            return redirect("admin:auth_user_changelist")
        edit, link = EditForm(request, person), LinkForm(request, person)
        others = (form(request, person) for form in (PasswordForm, ActiveForm, UnlinkForm))
        return submit(edit, link, *others) or self.page(
            request, "access/person.html", title=person.username, person=person, edit=edit, link=link
        )


def _shown_once(password: str) -> str:
    return f" Their password is {password} (shown only this once)."
