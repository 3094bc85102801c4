"""The review desk, and the page on which a sent reply is corrected."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.http import url_has_allowed_host_and_scheme

from coverage.admin.evidence import conversation, holding_gate, screening_of, shown_quotes
from coverage.grounding import rereading
from coverage.models import Action, Post, Run
from coverage.sessions import reviewers
from integrations.admin.base import Menu, who
from integrations.admin.pages import PageForm, as_id, reporting, require, submit
from integrations.errors import MurphError
from review.admin import replacing
from review.admin.unanswered import UnansweredPages
from review.learning import answers
from review.models import DeskItem, QueuedReply, SavedAnswer
from review.queue import corrections, decisions, desk, freshness
from review.replies import unanswered, undelivered


class CorrectionForm(PageForm):
    permission = reviewers.PERMISSION

    verb = forms.CharField(required=False)
    revision = forms.IntegerField()
    text = forms.CharField(label="Your text", required=False)
    remember = forms.BooleanField(required=False)

    def __init__(self, request: HttpRequest, action: Action) -> None:
        super().__init__(request)
        self.action, self.replacing = action, replacing.for_reply(request, action)

    def save(self) -> str:
        pk = self.action.pk
        verb, revision, text, remember = (self.cleaned_data[name] for name in ("verb", "revision", "text", "remember"))
        if verb == "retract":
            corrections.retract(pk, by=self.by, seen_revision=revision)
            return "Murph is taking the reply out of the channel."
        replaces = self.replacing.choice
        corrections.amend(pk, text, by=self.by, seen_revision=revision, remember=remember, replaces=replaces)
        if Post.objects.filter(amends__action=pk, due_at__isnull=False).exists():
            return "Murph is amending the reply."
        return "The answer is saved for the next asker."


@admin.register(QueuedReply)
class DeskAdmin(UnansweredPages):
    menu = Menu("Review desk", "Review desk", "inbox", count=lambda: decisions.waiting().count())

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("<str:pk>/correct/", self.correct, "review_correct"),
            self.route("<str:pk>/close/", self.close, "review_close"),
            self.route("<str:pk>/proposal/", self.proposal, "review_proposal"),
            *super().get_urls(),
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        items = _queue(request)
        order = items[::-1] if "before" in request.GET else items
        current = as_id(request.GET.get("before") or request.GET.get("after"))
        if following := desk.following(order, current, who(request)):
            return _open(request, following)
        return self._desk(request, items)

    def detail(self, request: HttpRequest, pk: int) -> HttpResponse:
        action = _action(pk)
        if request.method == "POST":
            require(request, reviewers.PERMISSION)
            with reporting(request):
                return _obey(request, action)
        if action.state == Action.State.QUEUED and request.user.has_perm(reviewers.PERMISSION):
            # A page that only refreshes itself must not take the hold from its reader's other tab.
            if "X-Live" not in request.headers:
                desk.let_go(by=who(request), but=pk)
            desk.hold(pk, by=who(request))
        return self._desk(request, _queue(request), **_item(request, action))

    def correct(self, request: HttpRequest, pk: int) -> HttpResponse:
        form = CorrectionForm(request, action := _action(pk))
        if submit(form):
            return redirect("admin:coverage_run_change", action.run_id)
        return self.page(
            request,
            "review/correct.html",
            title="Correct a reply",
            form=form,
            action=action,
            run=action.run,
            correctable=corrections.is_correctable(action),
            text=form["text"].data or corrections.refused_amendment(action) or action.text,
            saved=action.saved_answers.exists(),
            undelivered=undelivered.newest(Run.objects.filter(pk=action.run_id)),
        )

    def proposal(self, request: HttpRequest, pk: int) -> HttpResponse:
        return replacing.proposal(request, answers.basis_of(_action(pk)))

    def close(self, request: HttpRequest, pk: int) -> HttpResponse:
        if request.method == "POST":
            require(request, reviewers.PERMISSION)
            undelivered.close(_action(pk), by=who(request))
        back = request.POST.get("back", "")
        return redirect(back if url_has_allowed_host_and_scheme(back, None) and back.startswith("/") else "admin:index")

    def _desk(self, request: HttpRequest, items: list[desk.Row], **item: Any) -> HttpResponse:
        # The draft on the screen shows its own refusal.
        refused = desk.refused(who(request)).exclude(pk=item["action"].pk if item else 0)
        return self.page(
            request,
            "review/desk.html",
            items=[each for each in items if each.order in ("", DeskItem.Order.REDRAFT)],
            cut=len(items) == desk.SHOWN,
            mine="mine" in request.GET,
            me=who(request),
            undoable=desk.undoable(who(request)).select_related("action__run__message")[:3],
            refused=refused.select_related("action__run__message")[:5],
            undelivered=undelivered.newest(),
            unanswered=len(unanswered.answerable().values("pk")[: desk.SHOWN]),
            **item,
        )


def _queue(request: HttpRequest) -> list[desk.Row]:
    return desk.queue(assigned_to=who(request) if "mine" in request.GET else "")


def _action(pk: int) -> Action:
    return get_object_or_404(Action.objects.select_related("run__message", "run__thread__channel"), pk=pk)


def _open(request: HttpRequest, pk: int | None) -> HttpResponse:
    response = (
        redirect("admin:review_queuedreply_change", pk) if pk else redirect("admin:review_queuedreply_changelist")
    )
    if "mine" in request.GET:
        response["Location"] += "?mine"
    return response


def _item(request: HttpRequest, action: Action) -> dict[str, Any]:
    item = DeskItem.objects.select_related("assignee").filter(pk=action.pk).first() or DeskItem(action=action)
    is_mine, waits = item.ordered_by == who(request), action.state == Action.State.QUEUED
    holder = "" if item.holder == who(request) else item.holder
    # After a refusal or an undo, the reviewer's edit stays. A draft that they left alone gives way to the newest.
    typed = request.POST.get("text", "") if request.POST.get("text") != request.POST.get("drafted") else ""
    edit = typed or (item.text if is_mine and waits else "")
    may_decide = waits and not (holder or item.order) and request.user.has_perm(reviewers.PERMISSION)
    return {
        "action": action,
        "run": action.run,
        "desk_item": item,
        "waits": waits,
        "holder": holder,
        "may_decide": may_decide,
        "stale": freshness.staleness(action) if waits else "",
        "barred": waits and freshness.barred(action),
        "thread": conversation(action.run.thread, action.run.message_id),
        "quotes": shown_quotes(action.citations),
        "gate": holding_gate(action.run),
        "screening": screening_of(action.run),
        "text": edit or action.text,
        "edited": bool(edit),
        "remember": "remember" in request.POST or (is_mine and item.remember),
        "replacing": may_decide and replacing.for_reply(request, action, within="desk-form"),
        "disputing": SavedAnswer.objects.filter(pk__in=rereading.disputing(action) if waits else []).only("text"),
        "reviewers": reviewers.eligible(),
    }


def _obey(request: HttpRequest, action: Action) -> HttpResponse:
    form, by = request.POST, who(request)
    match verb := form.get("verb", "assign" if "assignee" in form else ""):
        case "undo":
            desk.undo(action.pk, by=by)
        case "take_over":
            desk.take_over(action.pk, by=by)
        case "assign":
            desk.assign(action.pk, reviewers.eligible().filter(pk=as_id(form.get("assignee"))).first(), by=by)
        case _ if verb in DeskItem.Order.values:
            desk.place(
                action.pk,
                desk.Order(verb),
                by=by,
                seen_version=as_id(form.get("version")),
                text=form.get("text", ""),
                remember="remember" in form,
                replaces=replacing.for_reply(request, action).choice,
            )
        case _:
            raise MurphError("Choose what to do with the draft.")
    if verb in ("undo", "take_over", DeskItem.Order.REDRAFT):
        return _open(request, action.pk)
    desk.let_go(by=by, but=0)
    return _open(request, desk.following(_queue(request), action.pk, by))
