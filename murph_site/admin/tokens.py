from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from integrations.admin.base import Menu, ReadOnlyAdmin, who
from murph_site.access import tokens
from murph_site.models import Token


@admin.register(Token)
class TokenAdmin(ReadOnlyAdmin):
    menu = Menu("Access", "API tokens", "key", 30)
    list_display = ["name", "scopes", "created_at", "revoked_at"]
    actions = ["revoke"]

    def has_revoke_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("murph_site.change_token")

    @admin.action(description="Revoke the selected tokens", permissions=["revoke"])
    def revoke(self, request: HttpRequest, chosen: QuerySet[Token]) -> None:
        for token in chosen.filter(revoked_at=None):
            tokens.revoke(token.name, by=who(request))
