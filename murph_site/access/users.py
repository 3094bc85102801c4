"""The people who log in to the admin."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.contrib.auth import SESSION_KEY, password_validation
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.db.validating import as_murph_error
from integrations.errors import Conflict, MurphError, NotFound
from integrations.host.files import suggest
from murph_site.access.groups import ADMIN


def add(name: str, roles: Sequence[str], password: str = "", *, by: str, email: str = "") -> str:
    """Add a user and return their password, which is made up if none is given."""
    user = User(username=name, email=email, is_staff=True)
    password = _give_password(user, password)
    with write(durable=True):
        if User.objects.filter(username__iexact=name).exists():
            raise Conflict(f"There is already a user named '{name}'.")
        _save(user)
        _give_roles(user, roles)
        audit.record(by, "added user", user, roles=roles_of(user))
    return password


def set_roles(name: str, roles: Sequence[str], *, by: str, email: str | None = None) -> None:
    with _keeping_an_admin(name) as user:
        user.email = user.email if email is None else email
        _give_roles(user, roles)
        audit.record(by, "changed roles", user, roles=roles_of(user))


def follow_provider(user: User, roles: Sequence[str], *, by: str) -> None:
    """The sign-in provider's word is final, even for the last admin: the host can always add another."""
    before = roles_of(user)
    _give_roles(user, roles)
    if roles_of(user) != before:
        audit.record(by, "changed roles", user, roles=roles_of(user))
    if not roles:
        _log_out(user)


def reset_password(name: str, password: str = "", *, by: str) -> str:
    if User.objects.filter(username=name, socialaccount__isnull=False).exists():
        raise MurphError(
            f"{name} is a company account, which a password would let past the provider. Add another user."
        )
    password = _give_password(user := named(name), password)
    with write(durable=True):
        user.save(update_fields=["password"])
        audit.record(by, "reset password", user)
    return password


def set_active(name: str, active: bool, *, by: str) -> None:
    with _keeping_an_admin(name) as user:
        user.is_active, user.is_staff = active, active or user.is_staff
        user.save(update_fields=["is_active", "is_staff"])
        if not active:
            _log_out(user)
        audit.record(by, "enabled user" if active else "disabled user", name)


def delete(name: str, *, by: str) -> None:
    with _keeping_an_admin(name) as user:
        user.delete()
        audit.record(by, "deleted user", name)


def named(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    names = list(User.objects.values_list("username", flat=True))
    raise NotFound(f"There is no user named '{name}'. {suggest(name, names)}")


def roles_of(user: User) -> list[str]:
    groups = sorted(group.name for group in user.groups.all())
    return [ADMIN, *groups] if user.is_superuser else groups


@contextmanager
def _keeping_an_admin(name: str) -> Iterator[User]:
    """A transaction on one user, which is undone if it leaves Murph with no admin."""
    admins = User.objects.filter(is_superuser=True, is_active=True, is_staff=True)
    with write(durable=True):
        # Locked, so that two admins cannot remove each other at once.
        before = list(admins.select_for_update().order_by("pk"))
        yield named(name)
        if before and not admins.exists():
            raise Conflict(f"{name} is the only admin. Give someone else that role first.")


def _log_out(user: User) -> None:
    """Django would take the sessions up again if the user were enabled again."""
    live = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [each.pk for each in live.iterator() if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def groups_named(roles: Sequence[str]) -> list[Group]:
    """`reply-reviewer` does for `reply reviewer`, which a shell would split. `admin` is a role, and no group."""
    groups = {_spelt(group.name): group for group in Group.objects.all()}
    wanted = set(map(_spelt, roles))
    for role in wanted - {ADMIN, *groups}:
        raise MurphError(f"'{role}' is not a role. {suggest(role, [ADMIN, *groups])}")
    return [group for role, group in groups.items() if role in wanted]


def is_taken(role: str, *, but: int | None) -> bool:
    """Whether a role's name would be read as another's, as `Admin` would."""
    return _spelt(role) in {ADMIN, *map(_spelt, Group.objects.exclude(pk=but or 0).values_list("name", flat=True))}


def _spelt(role: str) -> str:
    return role.lower().replace(" ", "-")


def _give_roles(user: User, roles: Sequence[str]) -> None:
    groups = groups_named(roles)
    user.is_superuser = ADMIN in map(_spelt, roles)
    # Only these, so that a sign-in cannot undo a disabling that happens meanwhile.
    user.save(update_fields=["is_superuser", "email"])
    user.groups.set(groups)


def _give_password(user: User, password: str) -> str:
    password = password or secrets.token_urlsafe(12)
    with as_murph_error():
        password_validation.validate_password(password, user)
    user.set_password(password)
    return password


def _save(user: User) -> None:
    with as_murph_error():
        user.full_clean()
    user.save()
