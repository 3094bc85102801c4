"""OpenAI through its Responses API, and any server with its chat completions API, such as Ollama, llama.cpp or vLLM."""

from urllib.parse import urlsplit

from integrations.host.config import ModelConfig
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl
from integrations.providers.base import Answer, OpenModel, Rejected, Request
from integrations.providers.openai import chat, responses
from integrations.providers.openai.server import ModelServer


class OpenAIModel:
    def __init__(self, config: ModelConfig, credentials: Credentials) -> None:
        self._server = ModelServer(config, credentials)
        hosted = (urlsplit(config.base_url or "https://api.openai.com").hostname or "").endswith(".openai.com")
        self._uses_responses = hosted
        self.sees_images = hosted if config.vision is None else config.vision

    def warm_up(self) -> None:
        self._server.client()

    def complete(self, request: Request[Answer]) -> Answer:
        if not self._uses_responses:
            try:
                return chat.complete(self._server, request)
            except Rejected as error:
                # A gateway in front of OpenAI passes on its refusal of tools beside reasoning.
                if chat.USE_RESPONSES not in str(error):
                    raise
                self._uses_responses = True
        return responses.complete(self._server, request)


@hookimpl
def register_providers() -> dict[str, OpenModel]:
    return {"openai": OpenAIModel}
