from murph_site.models.tokens import Scope, Token

__all__ = ["Scope", "Token"]
