from django.contrib import admin

from coverage.models import Alert, BlindPeriod, Connection
from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.admin.names import workspace_name


@admin.register(Connection)
class ConnectionAdmin(ReadOnlyAdmin):
    menu = Menu("System", "Connections", "cable", 60)
    list_display = ["name", "serves", "healthy", "last_event_at", "error"]
    fields = ["name", "serves", "healthy", "connected_at", "seen_at", "last_event_at", "error", "error_at"]
    empty_text = "Add a Slack or Discord token, and its connection will show here."

    @admin.display(description="workspaces")
    def serves(self, connection: Connection) -> str:
        return ", ".join(f"{name} ({key})" if name else key for key, name in connection.workspaces.items())

    @admin.display(boolean=True)
    def healthy(self, connection: Connection) -> bool:
        return connection.healthy


@admin.register(BlindPeriod)
class BlindPeriodAdmin(ReadOnlyAdmin):
    menu = Menu("System", "Blind periods", "visibility_off", 61)
    list_display = [workspace_name, "started_at", "ended_at", "cause", "recovered"]
    list_display_links = None
    empty_text = "If Murph is stopped or disconnected during a session, that time will show here."


@admin.register(Alert)
class AlertAdmin(ReadOnlyAdmin):
    menu = Menu("System", "Alerts", "notifications", 62)
    list_display = ["text", "user", "at", "result"]
    fields = ["text", "user", "at", "result"]
    list_select_related = ["user"]
    empty_text = "Nothing has gone wrong. To hear if it does, add your chat account or email address under People."
