from coverage.admin import activity, memory, profiles, sessions

__all__ = ["activity", "memory", "profiles", "sessions"]
