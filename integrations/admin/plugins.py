from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from integrations import runtime
from integrations.admin.base import Menu, ReadOnlyAdmin, who
from integrations.errors import MurphError
from integrations.models import Plugin
from integrations.plugins import folder, managing, registry


@admin.register(Plugin)
class PluginAdmin(ReadOnlyAdmin):
    menu = Menu("Set up", "Plugins", "extension", 80)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Plugin]:
        return Plugin.objects.none()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            self._act(request)
            return redirect("admin:integrations_plugin_changelist")
        context = {"title": "Plugins", "opts": self.opts, "plugins": registry.statuses(), "folder": folder.path()}
        context |= {"left_out": runtime.current().left_out}
        return render(request, "integrations/plugins.html", self.admin_site.each_context(request) | context)

    def _act(self, request: HttpRequest) -> None:
        if not request.user.has_perm("integrations.change_plugin"):
            raise PermissionDenied
        try:
            if name := request.POST.get("enable"):
                managing.enable(name, by=who(request))
            elif name := request.POST.get("disable"):
                managing.disable(name, by=who(request))
            else:
                managing.reload(by=who(request))
                messages.success(request, "Every process is loading its plugins again.")
        except MurphError as error:
            messages.error(request, str(error))
