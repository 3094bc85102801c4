from murph_site.admin import library_pages, people, roles, tokens, webhooks

__all__ = ["library_pages", "people", "roles", "tokens", "webhooks"]
