from django.contrib import admin

from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.models import SourceStatus


@admin.register(SourceStatus)
class SourceAdmin(ReadOnlyAdmin):
    menu = Menu("Set up", "Sources", "library_books", 30)
    list_display = ["name", "documents", "synced_at", "error"]
    fields = ["name", "documents", "synced_at", "error", "unreadable"]
