"""What `config.yaml` may hold. A source's options are checked by its kind."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, HttpUrl, StringConstraints, WebsocketUrl
from tzlocal import get_localzone_name

from integrations.host import home
from integrations.host.files import Strict, parse_yaml, read_text, validate

NAME = "config.yaml"
DEFAULT_MODEL = "claude-sonnet-5-6"
PURPOSES = ("draft", "screen", "second_look")
# With the ten that Murphy gives the sources, this keeps a screening under 30 seconds.
SCREENING_SECONDS = 15

Url = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]
Slug = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,64}$")]


def _zone_name(given: str) -> str:
    names = {name.lower(): name for name in available_timezones()}
    if name := names.get(given.strip().lower().replace(" ", "_")):
        return name
    raise ValueError(f"'{given}' is not a time zone. Write one such as Europe/Berlin")


def _with_tls(url: str) -> str:
    if url.startswith("https:") or HttpUrl(url).host in ("127.0.0.1", "localhost", "[::1]"):
        return url
    raise ValueError("it must start with https, since TLS is what proves that an ID token came from the provider")


def _host_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"


class Prices(Strict):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelConfig(Strict):
    provider: str = "local"
    name: str = DEFAULT_MODEL
    base_url: Url | None = None
    timeout: float = Field(default=40, gt=0, le=600)
    prices: Prices | None = None
    region: str | None = None
    # Whether it reads images. Left out: hosted models do, and those on a compatible server do not.
    vision: bool | None = None


class ModelsConfig(ModelConfig):
    """The model for everything, and what differs for each purpose."""

    draft: ModelConfig | None = None
    screen: ModelConfig | None = None
    second_look: ModelConfig | None = None
    daily_cap: float | None = Field(default=None, ge=0, allow_inf_nan=False)

    def chosen_for(self, purpose: str) -> ModelConfig:
        """Another provider inherits only the time-out, and another model does not inherit the prices."""
        general = self.model_dump(exclude_unset=True, include=set(ModelConfig.model_fields))
        own = getattr(self, purpose, None)
        given = own.model_dump(exclude_unset=True) if own else {}
        if given.get("provider", self.provider) != self.provider:
            general = {"timeout": self.timeout}
        elif given.get("name", self.name) != self.name:
            general.pop("prices", None)
            general.pop("vision", None)
        return ModelConfig(**general | given)

    def screening_seconds(self) -> float:
        """A time-out that the operator set holds for screening too, since a model of one's own can be slow."""
        chosen = self.chosen_for("screen")
        is_set = any("timeout" in each.model_fields_set for each in (self, self.screen) if each)
        return chosen.timeout if is_set else SCREENING_SECONDS


class MemoryConfig(Strict):
    export: bool = False


class PolicyConfig(Strict):
    profile: str = "default"


class SlackConfig(Strict):
    mode: Literal["socket", "http"] = "socket"
    api_url: Url = "https://slack.com/api"
    # Further workspaces. Each name ends the names of its secrets.
    workspaces: list[Slug] = []


class DiscordConfig(Strict):
    """Channel ids. A channel in neither list counts as having outsiders."""

    internal: list[str] = []
    whole_team: list[str] = []
    api_url: Url = "https://discord.com/api/v10"
    gateway_url: WebsocketUrl = WebsocketUrl("wss://gateway.discord.gg/")


class EmailConfig(Strict):
    host: str
    port: int = Field(default=587, ge=1, le=65_535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    user: str = ""
    sender: str


WebhookEvent = Literal[
    "run.ended",
    "message.sent",
    "message.changed",
    "review.queued",
    "review.decided",
    "escalation.opened",
    "escalation.decided",
]


class WebhookConfig(Strict):
    url: HttpUrl
    events: list[WebhookEvent] = list(get_args(WebhookEvent))
    workspaces: list[str] | None = None


class RetentionConfig(Strict):
    """For how many days Murph keeps things. What is left empty is kept for ever."""

    messages: int | None = Field(default=None, ge=1, le=36_500)
    audit: int | None = Field(default=None, ge=1, le=36_500)


BedrockId = Annotated[str, StringConstraints(pattern=r"^[0-9A-Za-z]{10}$")]


class KnowledgeBaseConfig(Strict):
    id: BedrockId
    data_source: BedrockId
    bucket: str
    prefix: str = "murphy/flagged-conversations"
    region: str | None = None
    endpoint_url: Url | None = None


class SafetyConfig(Strict):
    knowledge_base: KnowledgeBaseConfig | None = None


class LimitsConfig(Strict):
    runs_per_person: int = Field(default=30, ge=1)
    runs_per_thread: int = Field(default=20, ge=1)
    waiting_per_channel: int = Field(default=500, ge=1)


class HandoffConfig(Strict):
    # How long a teammate has before the question goes to the next.
    minutes: int = Field(default=15, ge=1, le=1440)


class SignInConfig(Strict):
    """An OpenID Connect provider."""

    name: str = "your company account"
    issuer: Annotated[Url, AfterValidator(_with_tls), Field(max_length=200)]
    client_id: str
    scopes: list[str] = ["openid", "profile", "email"]
    claim: str = "groups"
    # By role: the values of the claim that give it.
    roles: dict[str, list[str]] = {}
    # Claims that every account must have, such as Google's `hd`.
    require: dict[str, str] = {}


class Config(Strict):
    model: ModelsConfig = ModelsConfig()
    memory: MemoryConfig = MemoryConfig()
    public_url: Url | None = None
    timezone: Annotated[str, AfterValidator(_zone_name)] = Field(default_factory=_host_zone)
    policy: PolicyConfig = PolicyConfig()
    limits: LimitsConfig = LimitsConfig()
    handoff: HandoffConfig = HandoffConfig()
    safety: SafetyConfig = SafetyConfig()
    watch: dict[str, list[str]] = {}
    slack: SlackConfig = SlackConfig()
    discord: DiscordConfig = DiscordConfig()
    # By workspace: a channel's id, or `direct`.
    review_cards: dict[str, str] = {}
    email: EmailConfig | None = None
    sign_in: SignInConfig | None = None
    sources: dict[Slug, dict[str, Any]] = {}
    # By plugin: settings of its own, which it checks itself.
    plugins: dict[Slug, dict[str, Any]] = {}
    webhooks: dict[Slug, WebhookConfig] = {}
    retention: RetentionConfig = RetentionConfig()


def path() -> Path:
    return home.folder() / NAME


def read_document() -> Any:
    """The file as parsed, with its comments and line numbers."""
    return parse_yaml(read_text(path()), NAME) if path().exists() else None


def load() -> Config:
    return validate(Config, read_document(), NAME)
