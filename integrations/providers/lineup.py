"""Which model serves each purpose."""

from collections.abc import Callable

from integrations.errors import MurphError
from integrations.host.config import NAME, PURPOSES, ModelConfig, ModelsConfig
from integrations.providers.base import Model
from integrations.providers.prices import prices_for

# Stands for every purpose that has no key of its own.
OTHER = ""


def open_models(config: ModelsConfig, open_model: Callable[..., Model | None]) -> dict[str, Model | None]:
    """`open_model` also gets the keys that its configuration stands under. Purposes that agree share a client."""
    opened: dict[ModelConfig, Model | None] = {}
    models = {}
    for purpose in (OTHER, *PURPOSES):
        chosen, keys = config.chosen_for(purpose), ("model", purpose) if purpose else ("model",)
        if chosen not in opened:
            opened[chosen] = open_model(chosen, *keys)
            if opened[chosen] and config.daily_cap is not None and not prices_for(chosen):
                raise MurphError(
                    f"{NAME}: model.daily_cap needs the prices of {chosen.name}. Add {'.'.join(keys)}.prices, "
                    "as in {input: 2, output: 10}: US dollars for a million tokens."
                )
        models[purpose] = opened[chosen]
    if models["draft"] and not models["second_look"]:
        raise MurphError(f"{NAME}: a language model drafts, so model.second_look needs a language model too.")
    return models
