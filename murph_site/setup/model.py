from integrations.errors import MurphError
from integrations.runtime import configuring
from murph_site.doctor.models import test_model

KEYS = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", "bedrock": "AWS_BEARER_TOKEN_BEDROCK"}


def choose(provider: str, settings: dict[str, str | None], key: str = "", *, by: str) -> str:
    """`settings` holds `name`, `base_url` and `region`: None leaves one as it is, and an empty one is removed."""
    if key and provider not in KEYS:
        raise MurphError(f"The {provider} provider takes no key here.")
    # What was set for another provider would send this one's key to the wrong place.
    switched = provider != configuring.written("model").get("provider", "local")
    changes = {f"model.{name}": value or None for name, value in settings.items() if value is not None or switched}
    proposal = configuring.propose({"model.provider": provider} | changes, {KEYS[provider]: key} if key else {})
    found = test_model(proposal.runtime())
    configuring.commit(proposal, by=by)
    return found
