from murph_site.admin import people, tokens, webhooks

__all__ = ["people", "tokens", "webhooks"]
