"""The people who log in to the admin."""

import secrets
from collections.abc import Sequence

from django.contrib.auth import password_validation
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.host.files import suggest

ADMIN = "admin"


def add(name: str, roles: Sequence[str], password: str = "", *, by: str) -> str:
    """Returns the password, which is made up if none is given."""
    user = User(username=name, is_staff=True)
    password = _give_password(user, password)
    with write(durable=True):
        if User.objects.filter(username__iexact=name).exists():
            raise Conflict(f"There is already a user named '{name}'.")
        _save(user)
        _give_roles(user, roles)
        audit.record(by, "added user", user, roles=roles_of(user))
    return password


def set_roles(name: str, roles: Sequence[str], *, by: str) -> None:
    with write(durable=True):
        _give_roles(user := named(name), roles)
        audit.record(by, "changed roles", user, roles=roles_of(user))


def reset_password(name: str, password: str = "", *, by: str) -> str:
    password = _give_password(user := named(name), password)
    with write(durable=True):
        user.save(update_fields=["password"])
        audit.record(by, "reset password", user)
    return password


def set_active(name: str, active: bool, *, by: str) -> None:
    with write(durable=True):
        User.objects.filter(pk=named(name).pk).update(is_active=active)
        audit.record(by, "enabled user" if active else "disabled user", name)


def named(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    names = list(User.objects.values_list("username", flat=True))
    raise NotFound(f"There is no user named '{name}'. {suggest(name, names)}")


def roles_of(user: User) -> list[str]:
    return [ADMIN] * user.is_superuser + sorted(group.name for group in user.groups.all())


def _give_roles(user: User, roles: Sequence[str]) -> None:
    """`reply-reviewer` does for `reply reviewer`, which a shell would split."""
    groups = {group.name.lower().replace(" ", "-"): group for group in Group.objects.all()}
    wanted = {role.lower().replace(" ", "-") for role in roles}
    for role in wanted - {ADMIN, *groups}:
        raise MurphError(f"'{role}' is not a role. {suggest(role, [ADMIN, *groups])}")
    user.is_superuser = ADMIN in wanted
    user.save()
    user.groups.set(group for role, group in groups.items() if role in wanted)


def _give_password(user: User, password: str) -> str:
    password = password or secrets.token_urlsafe(12)
    try:
        password_validation.validate_password(password, user)
    except ValidationError as error:
        raise MurphError(" ".join(error.messages)) from error
    user.set_password(password)
    return password


def _save(user: User) -> None:
    try:
        user.full_clean()
    except ValidationError as error:
        raise MurphError(" ".join(error.messages)) from error
    user.save()
