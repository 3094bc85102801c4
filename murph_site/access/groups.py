"""The four roles. Their permissions are set again at each start; for another mix, add a group."""

from fnmatch import fnmatch

from django.contrib.auth.models import Group, Permission

ROLES = {
    "operator": [
        "coverage.*",
        "integrations.*",
        "murph_site.*_webhookdelivery",
        "review.view_*",
        "safety.view_*",
        "safety.change_rules",
    ],
    "reply reviewer": ["review.*", "coverage.view_*"],
    "pattern approver": ["safety.*"],
    "auditor": ["coverage.view_*", "integrations.view_*", "review.view_*", "safety.view_*"],
}


def install() -> None:
    permissions = list(Permission.objects.values_list("pk", "content_type__app_label", "codename"))
    for name, patterns in ROLES.items():
        granted = [pk for pk, app, code in permissions if any(fnmatch(f"{app}.{code}", each) for each in patterns)]
        Group.objects.get_or_create(name=name)[0].permissions.set(granted)
