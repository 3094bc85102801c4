from coverage.admin import (
    activity,
    calendars,
    connections,
    memory,
    playground,
    profiles,
    schedules,
    sessions,
    teammates,
)

__all__ = [
    "activity",
    "calendars",
    "connections",
    "memory",
    "playground",
    "profiles",
    "schedules",
    "sessions",
    "teammates",
]
