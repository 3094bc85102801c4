"""What each log line says of the job in progress. Logging starts before Django's models, so this imports none."""

from contextvars import ContextVar

CURRENT: ContextVar[dict[str, int]] = ContextVar("log_fields")
