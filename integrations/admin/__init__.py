from integrations.admin import audit, failures, plugins, sources

__all__ = ["audit", "failures", "plugins", "sources"]
