from murph_site.runner import bootstrap

# For the audit log.
BY = "cli"


def start(*, checked: bool = True) -> None:
    """Migrate and, unless the command is one that fixes it, stop on a configuration that is wrong."""
    bootstrap.prepare_database()
    if checked:
        bootstrap.install_profiles()
        bootstrap.check_configuration()
