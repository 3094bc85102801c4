"""Who a chat user is."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from coverage.chat import wording
from coverage.models import ChatAccount
from integrations.audit import audit
from integrations.channels import names
from integrations.channels.base import Interaction
from integrations.db.database import write
from integrations.errors import MurphError

# Only a sign-in tells Murph that the provider still gives a company account its roles.
VOUCHED_FOR = timedelta(days=7)


def user_for(workspace: str, actor: str) -> User | None:
    """The user whom a chat account is linked to, if they could log in to the admin."""
    linked = User.objects.filter(chat_accounts__workspace=workspace, chat_accounts__actor=actor)
    return linked.filter(is_active=True, is_staff=True).first()


def link(user: User, workspace: str, actor: str, *, by: str) -> ChatAccount:
    with write(durable=True):
        account, _ = ChatAccount.objects.update_or_create(workspace=workspace, actor=actor, defaults={"user": user})
        audit.record(by, "linked", account, user=user.get_username())
    return account


def unlink(user: User, account_id: int, *, by: str) -> None:
    with write(durable=True):
        for account in ChatAccount.objects.filter(pk=account_id, user=user):
            audit.record(by, "unlinked", account, user=user.get_username())
            account.delete()


def permitted(interaction: Interaction, permission: str) -> User:
    """The user who acted, if the admin would let them."""
    if not (user := user_for(interaction.workspace, interaction.actor)):
        raise MurphError(f"You are not linked to a Murph account. {how_to_link(interaction)}")
    if not user.has_perm(permission):
        raise MurphError(f"Your Murph account, {user.get_username()}, may not do that.")
    company = User.objects.filter(pk=user.pk, socialaccount__isnull=False)
    if company.exclude(last_login__gt=timezone.now() - VOUCHED_FOR).exists():
        raise MurphError(f"Sign in to Murph's admin, then try again. That is needed every {VOUCHED_FOR.days} days.")
    return user


def how_to_link(interaction: Interaction) -> str:
    return f"An admin can pick {named(interaction)} on your page under People."


def named(interaction: Interaction) -> str:
    """Who acted and where, as the admin's fields offer them."""
    workspace = interaction.workspace
    person = _label(workspace, names.Kind.PERSON, interaction.actor)
    return f"{person} in {_label(workspace, names.Kind.WORKSPACE, workspace)}"


def _label(workspace: str, kind: names.Kind, key: str) -> str:
    name = wording.plain(names.stored(workspace, kind, key))
    return f"{name} ({key})" if name else key
