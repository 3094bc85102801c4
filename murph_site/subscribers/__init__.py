from murph_site.webhooks import events

__all__ = ["events"]
