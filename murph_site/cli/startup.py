import sys

# For the audit log.
BY = "cli"


def start(*, checked: bool = True) -> None:
    """Load Django, migrate and, unless the command is one that mends it, stop on a configuration that is wrong."""
    import django

    django.setup()
    from murph_site.runner import bootstrap

    bootstrap.prepare_database()
    if checked:
        bootstrap.check_configuration()


def tell(text: str) -> None:
    """Progress and advice go to standard error, so that a script reads only the result."""
    print(text, file=sys.stderr, flush=True)
