from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from coverage.models import Run
from coverage.models.runs import name_askers
from coverage.runs.results import with_result
from integrations.admin.base import Menu, who
from integrations.admin.pages import PageAdmin, require
from review.learning import gaps
from review.models import Gap

SHOWN = 30


@admin.register(Gap)
class GapAdmin(PageAdmin):
    menu = Menu("Learning", "Knowledge gaps", "help", 10)

    def overview(self, request: HttpRequest) -> HttpResponse:
        listed = Paginator(gaps.most_asked(), SHOWN).get_page(request.GET.get("page"))
        return self.page(request, "review/gaps.html", gaps=listed, most=listed[0].asked if listed else 0)

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        if request.method == "POST":
            require(request, "review.delete_gap")
            gaps.close(pk, by=who(request))
            return redirect("admin:review_gap_changelist")
        gap = get_object_or_404(gaps.most_asked(), pk=pk)
        newest = gap.questions.order_by("-pk").values("run")[:SHOWN]
        runs = (
            with_result(Run.objects.filter(pk__in=newest))
            .select_related("message", "thread__channel", "action")
            .defer("case")
        )
        return self.page(request, "review/gap.html", title="Knowledge gap", gap=gap, runs=name_askers(runs))
