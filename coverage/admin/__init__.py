from coverage.admin import activity, connections, memory, playground, profiles, schedules, sessions

__all__ = ["activity", "connections", "memory", "playground", "profiles", "schedules", "sessions"]
