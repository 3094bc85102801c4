from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from integrations.admin.base import Menu, ReadOnlyAdmin, who
from integrations.jobs import failures
from integrations.models import FailedJob


@admin.register(FailedJob)
class FailedJobAdmin(ReadOnlyAdmin):
    menu = Menu("System", "Failed jobs", "sync_problem", 63, count=FailedJob.objects.count)
    list_display = ["what", "error", "at"]
    fields = ["what", "error", "at"]
    actions = ["retry", "dismiss"]
    empty_text = "Nothing has failed. A message, reminder or background step that runs out of tries shows here."

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("integrations.change_failedjob")

    @admin.action(description="Try the selected again", permissions=["retry"])
    def retry(self, request: HttpRequest, chosen: QuerySet[FailedJob]) -> None:
        self.message_user(request, f"{failures.retry(chosen, by=who(request))} will be tried again.")

    @admin.action(description="Dismiss the selected", permissions=["retry"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[FailedJob]) -> None:
        self.message_user(request, f"{failures.dismiss(chosen, by=who(request))} dismissed.")
