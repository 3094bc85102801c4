"""A form for each step. `save` returns what to tell the operator."""

from contextlib import suppress
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.safestring import SafeString

from coverage.evaluation import trial
from coverage.models import Profile, Schedule
from integrations.admin.merging import MergesEdits
from integrations.channels import names
from integrations.channels.checkup import WorkspaceReport
from integrations.errors import MurphError
from integrations.plugins.registry import registered
from integrations.runtime import runtime
from integrations.text.times import shown
from murph_site.setup import channels, coverage, model, sources

UNFINISHED = "Saved, but it does not work yet."


class StepForm(MergesEdits, forms.Form):
    template_name = "murph/fields.html"
    heading = link = link_text = ""
    button = "Test and save"

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        self.config = runtime.current().config
        self.warnings: list[str] = []
        self.prepare()
        for field in self.fields.values():
            if not isinstance(field.widget, forms.CheckboxInput | forms.RadioSelect):
                field.widget.attrs["class"] = "m-input"

    def prepare(self) -> None:
        """Add the fields that depend on how Murph is set up now."""

    def save(self, by: str) -> str:
        raise NotImplementedError


def secret_field(name: str, label: str, where: str = "") -> forms.CharField:
    """Write-only: the page says whether the secret is set, and never holds it."""
    hint = "Set. Leave empty to keep it." if name and runtime.current().credentials.get(name) else ""
    widget = forms.PasswordInput({"placeholder": hint, "autocomplete": "new-password"})
    return forms.CharField(label=label, required=False, help_text=where, widget=widget)


class ModelForm(StepForm):
    provider = forms.ChoiceField(
        choices=lambda: [(name, name) for name in sorted(registered("register_providers"))],
        help_text=(
            "local needs no key. It is a good finder, and gives an occasional answer by quoting a section. "
            "A model, hosted or on your own machine (openai with an address), writes real answers."
        ),
    )
    name = forms.CharField(label="Model", required=False, help_text="Empty: the default. openai needs one.")
    base_url = forms.CharField(label="Address", required=False, help_text="Only for a gateway or your own server.")
    region = forms.CharField(required=False, help_text="Only for bedrock, such as us-east-1.")

    def prepare(self) -> None:
        now = self.config.model
        self.fields["key"] = secret_field(model.KEYS.get(now.provider, ""), "API key")
        self.order_fields(["provider", "key"])
        self.initial = now.model_dump(exclude_unset=True) | {"provider": now.provider}

    def save(self, by: str) -> str:
        settings = dict(self.cleaned_data)
        provider, key, now = settings.pop("provider"), settings.pop("key"), self.config.model
        moved = settings["base_url"] and (provider, settings["base_url"].rstrip("/")) != (now.provider, now.base_url)
        # Otherwise this page would hand a stored key to any server.
        if (
            moved
            and not key
            and (provider == "bedrock" or runtime.current().credentials.get(model.KEYS.get(provider, "")))
        ):
            raise MurphError("A new address needs the key to be typed again.")
        found = model.choose(provider, settings, key, by=by)
        if not trial.is_needed(runtime.current()):
            return found
        trial.run_later()
        return f"{found} It now takes the second-look test, which can last some minutes."


class SlackForm(StepForm):
    heading = "Slack"
    mode = forms.ChoiceField(choices=[("socket", "Socket: needs no public address"), ("http", "HTTP events")])

    def prepare(self) -> None:
        self.initial = {"mode": self.config.slack.mode}
        with suppress(MurphError):  # In http mode there is no link until there is a public address.
            self.link, self.link_text = channels.link("slack"), "Create the Slack app"
        for name, label, where in (
            ("SLACK_BOT_TOKEN", "Bot token", "Install the app, then copy it from OAuth & Permissions (xoxb-)."),
            ("SLACK_APP_TOKEN", "App-level token", "For socket mode. Make one with connections:write (xapp-)."),
            ("SLACK_SIGNING_SECRET", "Signing secret", "For HTTP events. It is under Basic Information."),
        ):
            self.fields[name] = secret_field(name, label, where)

    def save(self, by: str) -> str:
        secrets = dict(self.cleaned_data)
        self.warnings = list(channels.connect("slack", secrets, secrets.pop("mode"), by=by).problems)
        return UNFINISHED if self.warnings else "Slack is connected. Now choose its channels."


class DiscordForm(StepForm):
    heading = "Discord"

    def prepare(self) -> None:
        where = "Create an application in Discord's developer portal, turn on Message Content, and copy its bot token."
        self.fields["DISCORD_BOT_TOKEN"] = secret_field("DISCORD_BOT_TOKEN", "Bot token", where)
        with suppress(MurphError):  # There is no link until there is a token.
            self.link, self.link_text = channels.link("discord"), "Invite the bot"

    def save(self, by: str) -> str:
        self.warnings = list(channels.connect("discord", self.cleaned_data, by=by).problems)
        return UNFINISHED if self.warnings else "Discord is connected. Now choose its channels."


class WatchForm(StepForm):
    button = "Watch these channels"

    def __init__(self, data: Any, workspace: WorkspaceReport, **options: Any) -> None:
        self.workspace, self.heading = workspace, f"Channels of {workspace.name}"
        super().__init__(data, **options)

    def prepare(self) -> None:
        watched = self.config.watch.get(self.workspace.key, [])
        choices = [
            (each.key, f"#{each.name}" + (each.problem and f" ({each.problem})")) for each in self.workspace.channels
        ]
        self.fields["channels"] = forms.MultipleChoiceField(
            choices=choices,
            initial=watched,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="" if choices else "Murph sees no channel yet. Invite it to one, then reload.",
        )
        if self.workspace.key.startswith("discord:"):
            internal = {*self.config.discord.internal, *self.config.discord.whole_team}
            self.fields["internal"] = forms.BooleanField(
                label="Only our team can read them",
                required=False,
                initial=bool(watched) and set(watched) <= internal,
                help_text="Otherwise Murph uses only public sources there.",
            )

    def save(self, by: str) -> str:
        chosen = self.cleaned_data["channels"]
        self.warnings = channels.watch(self.workspace, chosen, internal=self.cleaned_data.get("internal"), by=by)
        return f"Channels watched in {self.workspace.name}: {len(chosen)}."


class SourceForm(StepForm):
    name = forms.CharField(help_text="Citations show it.")

    def __init__(self, data: Any, kind: str, **options: Any) -> None:
        self.kind, self.heading = kind, f"Add a {kind} source"
        super().__init__(data, **options)

    def prepare(self) -> None:
        self.initial = {"name": sources.free_name(self.kind)}
        for name, field in sources.questions(self.kind).items():
            hint = sources.hint(name, field)
            self.fields[f"option_{name}"] = forms.CharField(
                label=name.replace("_", " ").capitalize().replace("Url", "URL").replace("Api url", "API URL"),
                required=field.is_required(),
                help_text=hint,
            )
        for name in sources.kind_named(self.kind).secrets:
            shared = f"{sources.HINTS.get(name, '')} All {self.kind} sources share it."
            self.fields[name] = secret_field(name, name, shared.strip())
        self.fields["public"] = forms.BooleanField(label="Guests and outsiders may see it", required=False)
        if self.data.get("name", "").strip() in self.config.sources:
            self.fields["replace"] = forms.BooleanField(label="Change the source that has this name", required=False)

    def clean_replace(self) -> bool:
        if not self.cleaned_data["replace"]:
            raise forms.ValidationError("A source has this name already. Choose another name, or tick this.")
        return True

    def opened_with(self) -> SafeString:
        """It adds a source, so no stored value can go stale."""
        return SafeString("")

    def save(self, by: str) -> str:
        given, name = self.cleaned_data, self.cleaned_data["name"]
        options = sources.typed(self.kind, {key: given[f"option_{key}"] for key in sources.questions(self.kind)})
        secrets = {key: given[key] for key in sources.kind_named(self.kind).secrets}
        options |= {"kind": self.kind, "public": given["public"] or None}
        proposal = sources.propose_from_afar(name, options, secrets)
        return f"{name} works: {sources.save(name, proposal, by=by)}"


class CoverageForm(StepForm):
    button = "Save"
    zone = forms.CharField(
        label="Your team's time zone",
        required=False,
        help_text="A city, such as Berlin. It holds for hours that name none.",
    )
    now = forms.CharField(label="Cover now", required=False, help_text="Such as: for 8h, or until 9am tomorrow")
    when = forms.CharField(
        label="Every week", required=False, help_text="Such as: weekdays 18:00 to 09:00, and weekends"
    )

    def prepare(self) -> None:
        stored = Schedule.objects.filter(name=coverage.SCHEDULE).first()
        self.initial = {"when": stored.when, "workspace": stored.workspace} if stored else {}
        chosen = "timezone" in self.config.model_fields_set
        self.initial["zone"] = self.config.timezone if chosen else timezone.get_current_timezone_name()
        if stored and not stored.enabled:
            self.fields["when"].help_text = "This schedule is turned off. Turn it on under Schedules."
        if len(self.config.watch) > 1:
            self.fields["workspace"] = forms.ChoiceField(
                choices=[(key, names.workspace(key)) for key in self.config.watch]
            )

    def save(self, by: str) -> str:
        given = self.cleaned_data
        return coverage.set_schedule(
            given["when"], given["now"], given.get("workspace"), zone=given["zone"], show=shown, by=by
        )


class PolicyForm(StepForm):
    button = "Save"

    def prepare(self) -> None:
        choices = [(each.name, f"{each.name}: {each.description}") for each in Profile.objects.all()]
        self.fields["profile"] = forms.ChoiceField(
            choices=choices, initial=self.config.policy.profile, widget=forms.RadioSelect
        )

    def save(self, by: str) -> str:
        return coverage.set_policy(self.cleaned_data["profile"], by=by)
