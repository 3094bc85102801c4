"""For a form that calls another service, across which Django would hold a transaction. It saves in its own."""

from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.http import HttpRequest

from integrations.admin.base import ModelAdmin


class _WithoutTransaction(admin.ModelAdmin[Any]):
    def changeform_view(
        self, request: HttpRequest, object_id: Any = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        return self._changeform_view(request, object_id, form_url, extra_context)  # type: ignore[attr-defined]


if TYPE_CHECKING:  # There, Unfold's class stands for Django's, which cannot come before its own subclass.
    NetworkedAdmin = _WithoutTransaction
else:

    class NetworkedAdmin(ModelAdmin, _WithoutTransaction):
        pass
