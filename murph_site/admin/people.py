from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from unfold.admin import TabularInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from coverage.models import ChatAccount
from coverage.models.chat import KEY_LENGTH
from integrations.admin.base import AuditedAdmin, Menu
from integrations.admin.names import PersonField, WorkspaceField

admin.site.unregister([User, Group])


class ChatAccountForm(forms.ModelForm[ChatAccount]):
    workspace = WorkspaceField(max_length=KEY_LENGTH)
    actor = PersonField(
        max_length=KEY_LENGTH,
        label="Person",
        help_text="People choose their own names, so check the id: /murph whoami shows it.",
    )


class ChatAccountInline(TabularInline):
    """An account acts with its user's permissions, so it takes the right to change users."""

    model = ChatAccount
    form = ChatAccountForm
    extra = 0

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("auth.change_user")

    has_add_permission = has_delete_permission = has_view_permission = has_change_permission


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], AuditedAdmin):
    menu = Menu("Access", "People", "person", 10)
    inlines = [ChatAccountInline]
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, AuditedAdmin):
    menu = Menu("Access", "Groups", "group", 20)
