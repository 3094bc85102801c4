"""The built-in roles. Their permissions are set again at each start, so the admin shows them read-only."""

from dataclasses import dataclass
from fnmatch import fnmatch

from django.contrib.auth.models import Group, Permission

ADMIN = "admin"


@dataclass(frozen=True)
class Role:
    summary: str
    grants: tuple[str, ...]
    withholds: tuple[str, ...] = ()

    def has(self, permission: str) -> bool:
        return permission not in self.withholds and any(fnmatch(permission, pattern) for pattern in self.grants)


ROLES = {
    "operator": Role(
        "Runs sessions, and edits policy and safety rules",
        (
            "coverage.*",
            "integrations.*",
            "murph_site.*_webhookdelivery",
            "review.view_*",
            "safety.view_*",
            "safety.change_rules",
        ),
        # Turning a plugin on runs its code.
        withholds=("integrations.change_plugin",),
    ),
    "reply reviewer": Role("Approves, edits and rejects replies", ("review.*", "coverage.view_*")),
    "pattern approver": Role("Decides on safety patterns and cases", ("safety.*",), withholds=("safety.change_rules",)),
    "auditor": Role(
        "Reads activity and the audit log", ("coverage.view_*", "integrations.view_*", "review.view_*", "safety.view_*")
    ),
}


def install() -> None:
    permissions = list(Permission.objects.values_list("pk", "content_type__app_label", "codename"))
    for name, role in ROLES.items():
        granted = [pk for pk, app, code in permissions if role.has(f"{app}.{code}")]
        Group.objects.get_or_create(name=name)[0].permissions.set(granted)


def choices() -> list[tuple[str, str]]:
    """Every role, the team's own included, with a label for a form."""
    known = {ADMIN: "May do everything"} | {name: role.summary for name, role in ROLES.items()}
    own = Group.objects.exclude(name__in=known).order_by("name").values_list("name", "name")
    return [*((name, f"{name.capitalize()}: {may.lower()}") for name, may in known.items()), *own]
