from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from integrations.admin.base import Menu, who
from integrations.admin.pages import as_id, require
from safety.admin.base import CaseAdmin, badge
from safety.models import Person
from safety.people import strikes


@admin.register(Person)
class PersonAdmin(CaseAdmin):
    menu = Menu("Safety", "Strikes and bans", "block", 40)
    template = "safety/person.html"
    empty_text = "Someone appears here after their first strike or escalation."
    list_display = ["user", "workspace", "standing"]
    list_filter = [("banned_at", admin.EmptyFieldListFilter)]
    search_fields = ["user", "workspace", "device_bans__device"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        return Person.objects.prefetch_related("strikes")

    def standing(self, person: Person) -> str:
        if person.banned_at:
            return badge("bad", "Banned")
        count = person.strike_count
        return badge("warn" if count else "good", f"{count or 'No'} strike{'s' * (count != 1)}")

    def describe(self, request: HttpRequest, row: Person) -> dict[str, Any]:
        return {"person": row, "standing": self.standing(row), "strikes": row.strikes.select_related("screened")}

    def act(self, request: HttpRequest, row: Person) -> str:
        require(request, "safety.forgive_person")
        reason = request.POST.get("reason", "")
        if "pardon" in request.POST:
            strikes.pardon(as_id(request.POST["pardon"]), reason, by=who(request))
            return "The strike is pardoned."
        strikes.unban(row.pk, reason, by=who(request))
        return "The ban is lifted, on their devices too."
