from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from integrations.admin.base import Menu
from integrations.admin.pages import PageForm, submit
from integrations.channels import names
from integrations.errors import NotFound
from safety.admin.base import ReasonField, SafetyAdmin, badge, name_of
from safety.escalations import pardons
from safety.models import DeviceBan, Person, Screened
from safety.people import strikes


class ForgivingForm(PageForm):
    permission = "safety.forgive_person"

    reason = ReasonField()

    def __init__(self, request: HttpRequest, person: Person) -> None:
        super().__init__(request)
        self.person = person

    def lifted(self) -> str:
        held = [
            f"{ban.device} is still banned with {name_of(ban.person)}" for ban in strikes.bans_of_others(self.person)
        ]
        return f"The ban is lifted, but the device {', and '.join(held)}." if held else "The ban is lifted."


class PardonForm(ForgivingForm):
    button = "pardon"

    pardon = forms.IntegerField(min_value=0, max_value=2**62)

    def save(self) -> str:
        if not self.person.strikes.filter(pk=self.cleaned_data["pardon"]).exists():
            raise NotFound("That is not one of this person's strikes.")
        strike = pardons.pardon(self.cleaned_data["pardon"], self.cleaned_data["reason"], by=self.by)
        if self.person.banned_at and not strike.person.banned_at:
            return f"The strike is pardoned. {self.lifted()}"
        return "The strike is pardoned."


class UnbanForm(ForgivingForm):
    button = "unban"

    def save(self) -> str:
        pardons.unban(self.person.pk, self.cleaned_data["reason"], by=self.by)
        return f"{self.lifted()} Their strikes stand, so one more bans them again."


class ReleaseForm(ForgivingForm):
    button = "release"

    release = forms.CharField(strip=False)

    def save(self) -> str:
        pardons.release_device(self.person, self.cleaned_data["release"], self.cleaned_data["reason"], by=self.by)
        return "The device is released. It is banned again if a banned person writes from it."


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("banned", "Banned"), ("device", "On a banned device")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        wanted = {"banned": Q(banned_at__isnull=False), "device": Q(banned_at=None, on_banned_device=True)}
        return queryset.filter(wanted.get(self.value() or "", Q()))


def _their_messages() -> QuerySet[Screened]:
    return Screened.objects.filter(workspace=OuterRef("workspace"), user=OuterRef("user"))


@admin.register(Person)
class PersonAdmin(SafetyAdmin):
    menu = Menu("Safety", "Strikes and bans", "block", 40)
    intro = "Everyone with a strike or an escalation, and anyone who was blocked for sharing a banned device."
    empty_text = "Someone appears here after their first strike or escalation."
    list_display = ["name", "place", "standing"]
    list_filter = [StandingFilter]
    search_fields = ["user", "workspace", "device_bans__device"]
    search_names = [(names.Kind.PERSON, "workspace", "user")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        banned = DeviceBan.objects.filter(person__workspace=OuterRef("workspace"), device=OuterRef("device"))
        on_banned_device = Exists(_their_messages().filter(Exists(banned)))
        return Person.objects.annotate(on_banned_device=on_banned_device).prefetch_related("strikes")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        found, repeats = super().get_search_results(request, queryset, search_term)
        if not (device := search_term.strip()):
            return found, repeats
        return queryset.filter(Q(pk__in=found.values("pk")) | Exists(_their_messages().filter(device=device))), False

    @admin.display(description="person")
    def name(self, person: Person) -> str:
        return name_of(person)

    @admin.display(description="workspace")
    def place(self, person: Person) -> str:
        return names.workspace(person.workspace)

    def standing(self, person: Person) -> str:
        if person.banned_at:
            return badge("bad", "Banned")
        if vars(person)["on_banned_device"]:
            return badge("bad", "On a banned device")
        count = person.strike_count
        return badge("warn" if count else "good", "1 strike" if count == 1 else f"{count or 'No'} strikes")

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        person = get_object_or_404(self.get_queryset(request), pk=pk)
        return submit(*(form(request, person) for form in (PardonForm, UnbanForm, ReleaseForm))) or self.show(
            request,
            "safety/person.html",
            person,
            title=name_of(person),
            person=person,
            standing=self.standing(person),
            strikes=person.strikes.select_related("screened"),
            bans_of_others=strikes.bans_of_others(person),
        )
