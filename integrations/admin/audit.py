from django.contrib import admin

from integrations.admin.base import Menu, ReadOnlyAdmin
from integrations.models import AuditEntry


@admin.register(AuditEntry)
class AuditAdmin(ReadOnlyAdmin):
    menu = Menu("Access", "Audit log", "history", 90)
    list_display = ["at", "by", "verb", "subject"]
    search_fields = ["by", "verb", "subject"]
