from integrations.models.audit import AuditEntry


class Plugin(AuditEntry):
    """Plugins are files, not rows. This gives them an admin page and its permissions."""

    class Meta:
        proxy = True
        default_permissions = ["view", "change"]
