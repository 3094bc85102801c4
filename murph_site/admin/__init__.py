from murph_site.admin import people, tokens

__all__ = ["people", "tokens"]
