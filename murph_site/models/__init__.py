from murph_site.models.attributions import Attribution
from murph_site.models.tokens import Scope, Token
from murph_site.models.webhooks import WebhookDelivery

__all__ = ["Attribution", "Scope", "Token", "WebhookDelivery"]
