from integrations.admin import audit, sources

__all__ = ["audit", "sources"]
