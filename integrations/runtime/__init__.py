"""A snapshot of the configuration with all that it connects, and changes to it."""

from integrations.runtime.runtime import current

# What plugins may call.
__all__ = ["current"]
