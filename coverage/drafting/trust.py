"""Which models may judge meaning. For any other, the comparison of words still holds drafts."""

import hashlib
from urllib.parse import urlsplit

from coverage.models import ModelTrial
from integrations.host.config import ModelConfig
from integrations.runtime.runtime import Runtime


def is_trusted(runtime: Runtime, purpose: str) -> bool:
    if not runtime.model(purpose):
        return False
    chosen = runtime.config.model.chosen_for(purpose)
    return is_known(chosen) or bool((trial := last_trial(chosen)) and trial.passed)


def is_known(chosen: ModelConfig) -> bool:
    """Claude, or a model that OpenAI hosts. Other servers speak both protocols, so the provider alone says nothing."""
    if chosen.provider == "openai":
        return (urlsplit(chosen.base_url or "https://api.openai.com").hostname or "").endswith(".openai.com")
    return chosen.provider in ("anthropic", "bedrock") and "claude" in chosen.name.lower()


def last_trial(chosen: ModelConfig) -> ModelTrial | None:
    return ModelTrial.objects.filter(fingerprint=fingerprint(chosen)).first()


def fingerprint(chosen: ModelConfig) -> str:
    return hashlib.sha256(repr((chosen.provider, chosen.name, chosen.base_url)).encode()).hexdigest()


def notice(runtime: Runtime) -> str:
    """A warning for the admin. Empty unless a model drafts and its second look is not trusted."""
    if not runtime.model("draft") or is_trusted(runtime, "second_look"):
        return ""
    chosen = runtime.config.model.chosen_for("second_look")
    state = "failed" if last_trial(chosen) else "has not taken"
    return (
        f"{chosen.name} {state} the second-look test, so Murph also compares each reply's words with its quotes. "
        "Paraphrases and translations will often wait for review. murph doctor runs the test."
    )
