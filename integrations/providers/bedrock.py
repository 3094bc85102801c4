"""Claude on Amazon Bedrock."""

import re
from typing import TYPE_CHECKING, Any

from integrations.errors import MurphError, ServiceError
from integrations.host.config import ModelConfig
from integrations.host.credentials import Credentials
from integrations.http import EVENT_HOOKS
from integrations.plugins import hookimpl
from integrations.providers.anthropic import SCHEMA, Claude
from integrations.providers.base import OpenModel, Rejected, Request

if TYPE_CHECKING:
    from anthropic import AnthropicBedrock
    from anthropic.types import Message

# Bedrock serves the SDK's API version only from Claude 4.7 on.
_BEFORE_4_7 = re.compile(r"claude-(?:3|[a-z]+-4(?!-[7-9]\b))")
_ABOUT_JSON = re.compile(r"output_config|structured.output|json_schema", re.IGNORECASE)
_SIGNING_KEYS = {
    "aws_access_key": "AWS_ACCESS_KEY_ID",
    "aws_secret_key": "AWS_SECRET_ACCESS_KEY",
    "aws_session_token": "AWS_SESSION_TOKEN",
}


class Bedrock(Claude):
    service = "Bedrock"

    def __init__(self, config: ModelConfig, credentials: Credentials) -> None:
        region = config.region or credentials.get("AWS_REGION") or credentials.get("AWS_DEFAULT_REGION")
        if not region:
            raise MurphError("The bedrock provider needs a region. Set model.region in config.yaml, as in us-east-1.")
        # It becomes part of the host name that the key is sent to.
        if not re.fullmatch(r"[A-Za-z0-9-]+", region):
            raise MurphError(f"'{region}' is not an AWS region. Write one such as us-east-1.")
        token = credentials.get("AWS_BEARER_TOKEN_BEDROCK")
        # With neither, the SDK looks where AWS's own tools do: a profile, or the machine's role.
        keys = {"api_key": token} if token else {key: credentials.get(name) for key, name in _SIGNING_KEYS.items()}
        access = {"aws_region": region} | {key: value for key, value in keys.items() if value}
        super().__init__(config.model_copy(update={"name": _model_id(config.name, region)}), access)

    def _open(self, **options: Any) -> "AnthropicBedrock":
        from anthropic import AnthropicBedrock, DefaultHttpxClient

        return AnthropicBedrock(**options, http_client=DefaultHttpxClient(event_hooks=EVENT_HOOKS))

    def _call(self, request: Request[Any], turns: list[Any], **options: Any) -> "Message":
        from botocore.exceptions import BotoCoreError, ClientError

        if _BEFORE_4_7.search(self._config.name):
            options["extra_body"] = {"anthropic_version": "bedrock-2023-05-31"}
        enforced = SCHEMA not in self._dropped
        try:
            return super()._call(request, turns, **options)
        except Rejected as error:
            # Only some of Bedrock's models take a schema. The others are asked for JSON in the prompt.
            if not (enforced and _ABOUT_JSON.search(str(error))):
                raise
            self._dropped.add(SCHEMA, error)
            return self._call(request, turns, **options)
        except (BotoCoreError, ClientError, RuntimeError) as error:  # The SDK raises the last for no credentials.
            raise ServiceError(f"Could not sign in to AWS: {error}") from error


def _model_id(name: str, region: str) -> str:
    """Bedrock refuses a bare id, so it gets the inference profile of the region's part of the world."""
    if not name.startswith(("claude-", "anthropic.")):
        return name
    area = re.match(r"us-gov|us|eu", region)
    return f"{area[0] if area else 'global'}.anthropic.{name.removeprefix('anthropic.')}"


@hookimpl
def register_providers() -> dict[str, OpenModel]:
    return {"bedrock": Bedrock}
