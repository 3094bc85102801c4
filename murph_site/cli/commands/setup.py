"""With no option, a section asks its questions. With any, it asks nothing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from coverage.evaluation import trial
from coverage.models import Profile
from integrations.errors import MurphError
from integrations.index import sync
from integrations.plugins.registry import registered
from integrations.runtime import configuring, runtime
from murph_site.cli import asking, output
from murph_site.cli.indexing import sync_named
from murph_site.cli.output import tell
from murph_site.cli.places import source_at
from murph_site.cli.startup import BY, start
from murph_site.doctor.models import test_second_look
from murph_site.setup import channels as channels_step
from murph_site.setup import coverage as coverage_step
from murph_site.setup import model as model_step
from murph_site.setup import sources as sources_step

app = typer.Typer(name="setup")

KINDS = "folder, website, confluence, notion, drive, github, jira, linear, chat, mcp or web"

Channels = Annotated[list[str] | None, typer.Option("--channel", help="A name or id to watch. Repeat for more.")]
Workspace = Annotated[str | None, typer.Option(help="Its name or id, or web. Needed if there are several.")]
Internal = Annotated[bool | None, typer.Option(help="In Discord: only the team can read these channels.")]
NoInput = Annotated[bool, typer.Option("--no-input", help="Ask nothing. Secrets come from their variables.")]


@app.callback(invoke_without_command=True)
def setup(context: typer.Context) -> None:
    """Set Murph up, step by step or one section at a time. Each step tests its connection."""
    start(checked=False)
    if not context.invoked_subcommand:
        _until_done("Model", model)
        _until_done("Channels", _platform)
        _until_done("Sources", sources)
        _until_done("Schedule", schedule)
        _until_done("Policy", policy)
        tell("\nThat is all. Next: murph start")


@app.command()
def model(
    provider: Annotated[str | None, typer.Option(help="local, anthropic, bedrock, openai or a plugin's.")] = None,
    name: Annotated[str | None, typer.Option(help="The provider's id for the model.")] = None,
    base_url: Annotated[str | None, typer.Option(help="A gateway, or your own server.")] = None,
    region: Annotated[str | None, typer.Option(help="For bedrock.")] = None,
) -> None:
    """Choose the language model, or none. In a script, the key comes from its usual variable."""
    now, settings = configuring.written("model"), {"name": name, "base_url": base_url, "region": region}
    ask = provider is None and set(settings.values()) == {None}
    current = str(now.get("provider", "local"))
    provider = (
        asking.choice("Provider", sorted(registered("register_providers")), current) if ask else provider or current
    )
    questions = {"bedrock": ["name", "region"], "local": []}.get(provider, ["name", "base_url"]) if ask else []
    for key in questions:
        default = str(now.get(key) or "") if provider == current else ""
        settings[key] = asking.text(f"model.{key} (Enter for the default)", default)
    key = asking.secret(model_step.KEYS[provider], ask=ask) if provider in model_step.KEYS else ""
    tell(model_step.choose(provider, settings, key, by=BY))
    if trial.is_needed(runtime.current()):
        tell("It now takes the second-look test, which can last some minutes. The settings are saved.")
    if result := test_second_look(runtime.current()):
        tell(result.text)


@app.command()
def slack(
    mode: Annotated[Literal["socket", "http"] | None, typer.Option(help="http needs a public_url.")] = None,
    channel: Channels = None,
    no_input: NoInput = False,
) -> None:
    """Create the Slack app, test its tokens and choose channels."""
    ask = not (mode or channel or no_input)
    if ask:
        tell("Create the app, install it, and make an app-level token with connections:write:")
        tell(channels_step.link("slack"))
    needed = channels_step.secrets_of("slack", mode or configuring.written("slack").get("mode", "socket"))
    _connect("slack", needed, mode, ask=ask)
    if ask or channel:
        _watch("slack:", None, channel, None)


@app.command()
def discord(
    channel: Channels = None, workspace: Workspace = None, internal: Internal = None, no_input: NoInput = False
) -> None:
    """Test the Discord bot's token, invite the bot and choose channels."""
    ask = not (channel or workspace or no_input)
    if ask:
        tell("Create an application in Discord's developer portal, turn on Message Content, and copy its bot token.")
    _connect("discord", channels_step.secrets_of("discord"), None, ask=ask)
    tell(f"Invite the bot to your server:\n{channels_step.link('discord')}")
    if ask:
        asking.text("Press Enter once it has joined")
    if ask or channel:
        _watch("discord:", workspace, channel, internal)


@app.command()
def channels(channel: Channels = None, workspace: Workspace = None, internal: Internal = None) -> None:
    """Choose the channels to watch, in a workspace that is connected."""
    _watch("", workspace, channel, internal)


@app.command()
def sources(
    name: Annotated[str | None, typer.Argument(help="Citations show it.")] = None,
    kind: Annotated[str | None, typer.Option(help=f"{KINDS}.")] = None,
    path: Annotated[str | None, typer.Option(help="A folder's path, or a site's address.")] = None,
    option: Annotated[list[str] | None, typer.Option(help="KEY=VALUE, such as repos=acme/api,acme/web.")] = None,
    public: Annotated[bool | None, typer.Option(help="Guests and outsiders may see it.")] = None,
) -> None:
    """Add or change a source, test it and index it. In a script, its key comes from its usual variable."""
    ask = not (name or kind or path or option)
    stored = configuring.written("sources").get(name) or {}
    pointed = source_at(path) if path else {}
    kind = kind or pointed.get("kind")
    kind = asking.choice("Kind", list(sources_step.kinds()), "folder") if ask else kind or stored.get("kind", "folder")
    name = asking.text("Name", sources_step.free_name(kind)) if ask else name or sources_step.usual_name(kind)
    answers = {key: value for key, _, value in (each.partition("=") for each in option or [])}
    for key, field in sources_step.questions(kind).items() if ask else ():
        if key == "links" and not answers["url"]:
            continue
        answers[key] = asking.text(
            f"{key.title()} ({hint})" if (hint := sources_step.hint(key, field)) else key.title()
        )
    options = sources_step.typed(kind, answers | pointed | {"kind": kind})
    if "path" in options and not options["path"].startswith("~"):
        options["path"] = str(Path(options["path"]).absolute())  # In config.yaml it would be relative to the home.
    options |= {} if public is None else {"public": public}
    secrets = {key: asking.secret(key, ask=ask) for key in sources_step.kind_named(kind).secrets}
    found = sources_step.save(name, sources_step.propose(name, options, secrets), by=BY)
    tell(output.harmless(f"{name} works: {found}"))
    sync_named([name] if name in sync.indexed_sources() else [])


@app.command()
def schedule(
    when: Annotated[str, typer.Option(help="Such as: weekdays 18:00 to 09:00 Europe/Berlin, and weekends")] = "",
    now: Annotated[str, typer.Option(help="Also cover from now, such as: for 8h")] = "",
    workspace: Annotated[str | None, typer.Option(help="Needed if several are watched.")] = None,
    name: Annotated[str, typer.Option(help="To keep more than one schedule.")] = "default",
    zone: Annotated[str, typer.Option("--timezone", help="The team's, for hours that name none.")] = "",
) -> None:
    """Say when Murph covers the watched channels."""
    if not (when or now or zone):
        zone = asking.text("Your team's time zone", runtime.current().config.timezone)
        when = asking.text("Every week (such as: weekdays 18:00 to 09:00, and weekends; Enter for none)")
        now = asking.text("Cover now (such as: for 8h; Enter for no)")
        if (when or now) and not workspace and len(watched := list(runtime.current().config.watch)) > 1:
            workspace = asking.choice("Workspace", watched, watched[0])
    tell(coverage_step.set_schedule(when, now, workspace, zone=zone, name=name, by=BY))


@app.command()
def policy(profile: Annotated[str | None, typer.Option(help="For sessions that name none.")] = None) -> None:
    """Choose how freely Murph replies."""
    if not profile:
        known = dict(Profile.objects.values_list("name", "description"))
        tell(output.harmless("\n".join(f"  {name}: {description}" for name, description in known.items())))
        profile = asking.choice("Profile", list(known), configuring.written("policy").get("profile", "default"))
    tell(coverage_step.set_policy(profile, by=BY))


def _until_done(title: str, section: Callable[[], None]) -> None:
    tell(f"\n{title}")
    while True:
        try:
            return section()
        except MurphError as error:
            if not sys.stdin.isatty():
                raise
            tell(str(error))
            if not asking.yes("Try again?"):
                return None


def _platform() -> None:
    match asking.choice("Platform", ["slack", "discord", "web", "none"], "slack"):
        case "slack":
            slack()
        case "discord":
            discord()
        case "web":
            channels(workspace="web")


def _connect(platform: str, needed: list[str], mode: str | None, *, ask: bool) -> None:
    diagnosis = channels_step.connect(platform, {name: asking.secret(name, ask=ask) for name in needed}, mode, by=BY)
    for workspace in diagnosis.workspaces:
        tell(
            output.harmless(f"{'Found' if diagnosis.problems else 'Connected to'} {workspace.name} ({workspace.key}).")
        )
    for problem in diagnosis.problems:
        tell(f"Still to do: {problem}")


def _watch(prefix: str, workspace: str | None, wanted: list[str] | None, internal: bool | None) -> None:
    known = (
        []
        if workspace == "web"
        else [each for each in channels_step.workspaces().workspaces if each.key.startswith(prefix)]
    )
    if not (wanted or workspace) and len(known) > 1:
        tell(output.harmless("\n".join(f"  {each.key}: {each.name}" for each in known)))
        workspace = asking.choice("Workspace", [each.key for each in known], known[0].key)
    chosen = channels_step.pick(known, workspace)
    if not wanted:
        tell(output.harmless(" ".join(f"#{each.name}" for each in chosen.channels)))
        watched = ", ".join(map(str, configuring.written("watch").get(chosen.key) or []))
        wanted = asking.text("Channels to watch, with commas between", watched).replace(",", " ").split()
        if internal is None and chosen.key.startswith("discord:"):
            internal = asking.yes("Can only your team read them? Otherwise Murph uses only public sources there.")
    for problem in channels_step.watch(chosen, wanted, internal=internal, by=BY):
        tell(output.harmless(f"Still to do: {problem}"))
    tell(f"Channels watched in {chosen.key}: {len(wanted)}.")
