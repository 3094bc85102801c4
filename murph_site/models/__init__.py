from murph_site.models.tokens import Scope, Token
from murph_site.models.webhooks import WebhookDelivery

__all__ = ["Scope", "Token", "WebhookDelivery"]
