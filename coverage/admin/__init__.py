from coverage.admin import activity, profiles, sessions

__all__ = ["activity", "profiles", "sessions"]
