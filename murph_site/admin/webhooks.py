from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from integrations.admin.base import Menu, ReadOnlyAdmin, who
from murph_site.models import WebhookDelivery
from murph_site.webhooks import delivery


@admin.register(WebhookDelivery)
class WebhookDeliveryAdmin(ReadOnlyAdmin):
    menu = Menu("System", "Webhook deliveries", "webhook", 80)
    empty_text = "Add an endpoint under webhooks in config.yaml, and each event that is sent to it shows here."
    list_display = ["created_at", "endpoint", "event", "state", "tries", "error"]
    list_filter = ["state", "event"]
    fields = ["created_at", "endpoint", "event", "key", "state", "tries", "due_at", "error", "body"]
    actions = ["retry"]

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("murph_site.change_webhookdelivery")

    @admin.action(description="Send the selected again now", permissions=["retry"])
    def retry(self, request: HttpRequest, chosen: QuerySet[WebhookDelivery]) -> None:
        self.message_user(request, f"{delivery.retry(chosen, by=who(request))} will be sent again.")
