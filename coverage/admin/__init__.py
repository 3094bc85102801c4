from coverage.admin import activity, memory, profiles, schedules, sessions

__all__ = ["activity", "memory", "profiles", "schedules", "sessions"]
