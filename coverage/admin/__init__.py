from coverage.admin import activity, memory, playground, profiles, schedules, sessions

__all__ = ["activity", "memory", "playground", "profiles", "schedules", "sessions"]
