from integrations.admin import audit, plugins, sources

__all__ = ["audit", "plugins", "sources"]
