from integrations.host.config import ModelConfig, Prices

LIST_PRICES = {"claude-sonnet-5-6": Prices(input=2, output=10)}
# What Bedrock charges for an inference profile that keeps to one part of the world, against the global one.
REGIONAL_FACTOR = 1.1


def prices_for(config: ModelConfig) -> Prices | None:
    """Bedrock's ids end in Anthropic's. Another server may charge anything for a model of the same name."""
    listed = LIST_PRICES.get(config.name.rpartition("anthropic.")[2])
    if config.prices or not listed or config.provider not in ("anthropic", "bedrock"):
        return config.prices
    regional = config.provider == "bedrock" and "global.anthropic." not in config.name
    factor = REGIONAL_FACTOR if regional else 1
    return Prices(input=listed.input * factor, output=listed.output * factor)


def cost(config: ModelConfig, input_tokens: float, output_tokens: int) -> float | None:
    """A call's cost in US dollars, where the model's prices are known."""
    prices = prices_for(config)
    return (input_tokens * prices.input + output_tokens * prices.output) / 1_000_000 if prices else None
