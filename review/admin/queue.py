from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from unfold.widgets import UnfoldAdminTextareaWidget

from coverage.models import Action
from integrations.admin.base import Menu, ReadOnlyAdmin, who
from integrations.errors import MurphError
from review import decisions
from review.models import QueuedReply


class DecisionForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    text = forms.CharField(required=False, widget=UnfoldAdminTextareaWidget)


@admin.register(QueuedReply)
class QueueAdmin(ReadOnlyAdmin):
    menu = Menu("Cover", "Review queue", "inbox", 10)
    list_display = ["question", "reason", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Action]:
        return decisions.waiting()

    def question(self, action: Action) -> str:
        return Truncator(action.run.message.text).chars(80)

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        action = get_object_or_404(Action, pk=object_id if object_id.isdecimal() else 0)
        if request.method == "POST" and (response := self._decide(request, action)):
            return response
        # After a conflict the reviewer's edit stays, against the thread as it now is.
        form = DecisionForm(initial={"version": action.version, "text": request.POST.get("text", action.text)})
        context = {"title": "Review a reply", "opts": self.opts, "action": action, "form": form}
        return render(request, "review/decide.html", self.admin_site.each_context(request) | context)

    def _decide(self, request: HttpRequest, action: Action) -> HttpResponse | None:
        if not request.user.has_perm("review.decide_queuedreply"):
            raise PermissionDenied
        form = DecisionForm(request.POST)
        if not form.is_valid():
            messages.error(request, form.errors.as_text())
            return None
        version, text = form.cleaned_data["version"], form.cleaned_data["text"]
        try:
            if "reject" in request.POST:
                decision = decisions.reject(action.pk, by=who(request), seen_version=version)
            else:
                decision = decisions.approve(action.pk, by=who(request), seen_version=version, text=text)
        except MurphError as error:
            messages.error(request, str(error))
            return None
        messages.success(request, f"The reply was {decision.verb}.")
        return redirect("admin:review_queuedreply_changelist")
