"""The desk's pages for questions that have no draft."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from coverage.admin.evidence import conversation
from coverage.models import Run
from coverage.sessions import reviewers
from integrations.admin.pages import PageAdmin, PageForm, submit
from review.admin import replacing
from review.queue import answering
from review.replies import unanswered

SHOWN = 30


class AnswerForm(PageForm):
    permission = reviewers.PERMISSION

    text = forms.CharField(label="Your answer")
    version = forms.IntegerField()
    remember = forms.BooleanField(required=False)

    def __init__(self, request: HttpRequest, run: Run, **options: Any) -> None:
        super().__init__(request, **options)
        self.run, self.replacing = run, replacing.for_reply(request, getattr(run, "action", None))

    def save(self) -> str:
        text, version, remember = (self.cleaned_data[name] for name in ("text", "version", "remember"))
        answering.answer(
            self.run.pk, text, by=self.by, seen_version=version, remember=remember, replaces=self.replacing.choice
        )
        return f"Murph is posting your answer in {self.run.thread.channel}."


class UnansweredPages(PageAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("unanswered/", self.unanswered_questions, "review_unanswered"),
            self.route("unanswered/<str:pk>/", self.answer, "review_answer"),
            *super().get_urls(),
        ]

    def unanswered_questions(self, request: HttpRequest) -> HttpResponse:
        runs = unanswered.answerable().prefetch_related("handoffs__teammate")
        listed = Paginator(runs, SHOWN).get_page(request.GET.get("page"))
        return self.page(request, "review/unanswered.html", title="Unanswered", listed=listed)

    def answer(self, request: HttpRequest, pk: int) -> HttpResponse:
        run = get_object_or_404(Run.objects.select_related("message", "thread__channel", "action"), pk=pk)
        return submit(form := AnswerForm(request, run)) or self.page(
            request,
            "review/answer.html",
            title="Answer a question",
            run=run,
            form=form,
            waits=unanswered.answerable().filter(pk=pk).exists(),
            thread=conversation(run.thread, run.message_id),
        )
