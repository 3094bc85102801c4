"""The tools that write. Each checks its change, shows it as a diff, and asks."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from coverage.models import Profile
from coverage.policy import library
from coverage.skills import files as skills
from integrations.audit import audit
from integrations.errors import MurphError
from integrations.host import config, home
from integrations.host.files import parse_yaml
from integrations.plugins import folder as plugins
from integrations.providers.base import Tool
from integrations.runtime import configuring
from integrations.text.secrets import holds_secret
from murph_site.agent.reading import skill_text
from murph_site.setup import host_only

# Shown a diff, says whether to go ahead.
Confirm = Callable[[str], bool]


@dataclass(frozen=True)
class ProposedChange:
    diff: str
    apply: Callable[[str], object]
    afterwards: str = ""


class Setting(BaseModel):
    key: str = Field(description="With dots, such as model.timeout.")
    value: str = Field(description="As YAML. Empty removes the key.")


class Settings(BaseModel):
    settings: list[Setting]


class Text(BaseModel):
    name: str
    text: str = Field(description="The whole file.")


class Plugin(BaseModel):
    name: str
    files: list[Text] = Field(description="By path inside its folder. The entry is __init__.py.")


def tools(confirm: Confirm, by: str) -> list[Tool]:
    def asking(propose: Callable[[Any], ProposedChange]) -> Callable[[BaseModel], str]:
        def call(given: BaseModel) -> str:
            if holds_secret(given.model_dump_json()):
                raise MurphError("That holds a secret, or the mark for one. Secrets go in `murph credentials set`.")
            if not (change := propose(given)).diff:
                return "That is how it already is."
            if not confirm(change.diff):
                return "The operator declined. Nothing was changed."
            change.apply(by)
            return f"The operator accepted, and it is saved. {change.afterwards}"

        return call

    return [
        Tool("change_config", "Propose to set or remove keys of config.yaml.", Settings, asking(_config)),
        Tool("write_policy", "Propose a new or changed policy profile, as YAML.", Text, asking(_policy)),
        Tool("write_skill", "Propose a new or changed skill, as Markdown with front matter.", Text, asking(_skill)),
        Tool("write_plugin", "Propose files for a plugin. It is left off.", Plugin, asking(_plugin)),
    ]


def _config(given: Settings) -> ProposedChange:
    proposal = configuring.propose({each.key: parse_yaml(each.value, each.key) for each in given.settings})
    host_only.check(proposal)
    proposal.check()
    return ProposedChange(
        _diff(config.NAME, proposal.before, proposal.after), lambda by: configuring.commit(proposal, by=by)
    )


def _policy(given: Text) -> ProposedChange:
    terms, stored = library.parse(given.text), Profile.objects.filter(name=given.name).first()
    after = library.as_yaml({"name": given.name} | terms.fields())
    diff = _diff(f"policy {given.name}", library.export(stored) if stored else "", after)
    return ProposedChange(diff, lambda by: library.store(given.name, terms, by=by))


def _skill(given: Text) -> ProposedChange:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name := given.name.removesuffix(".md")):
        raise MurphError("A skill's name has letters, digits, hyphens and underscores.")
    path = skills.folder() / f"{name}.md"
    skills.parse(name, given.text, path)

    def apply(by: str) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        home.write_private(path, given.text)
        audit.record(by, "wrote skill", name)

    return ProposedChange(_diff(f"skills/{path.name}", skill_text(name), given.text), apply)


def _plugin(given: Plugin) -> ProposedChange:
    name, files = given.name, {each.name: each.text for each in given.files}
    plugins.check_files(name, files)
    before = plugins.read(name) if name in plugins.found() else {}

    def apply(by: str) -> None:
        plugins.write_disabled(name, files)
        audit.record(by, "wrote plugin", name)

    diff = "".join(_diff(f"plugins/{name}/{file}", before.get(file, ""), text) for file, text in files.items())
    return ProposedChange(diff, apply, f"It is off until the operator runs: murph plugins enable {name}")


def _diff(name: str, before: str, after: str) -> str:
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (before, after))
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, name, name, lineterm=""))
