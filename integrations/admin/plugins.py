from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from integrations.admin.base import Menu, who
from integrations.admin.pages import PageAdmin, reporting, require
from integrations.models import Plugin
from integrations.plugins import managing, registry
from integrations.runtime import runtime


@admin.register(Plugin)
class PluginAdmin(PageAdmin):
    menu = Menu("System", "Plugins", "extension", 90)

    def overview(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            require(request, "integrations.change_plugin")
            with reporting(request):
                _act(request)
            return redirect(request.path)
        context = {"plugins": registry.statuses(), "left_out": runtime.current().left_out}
        return self.page(request, "integrations/plugins.html", **context)


def _act(request: HttpRequest) -> None:
    if name := request.POST.get("enable"):
        managing.enable(name, by=who(request))
    elif name := request.POST.get("disable"):
        managing.disable(name, by=who(request))
    else:
        managing.reload(by=who(request))
        messages.success(request, "Every process is loading its plugins again.")
