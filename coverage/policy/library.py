"""Storing profiles, with a version for each change, and moving them as YAML."""

from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from coverage.models import Profile, ProfileVersion
from coverage.policy.terms import ProfileFile
from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError
from integrations.host.files import parse_yaml, read_text, validate
from integrations.plugins.registry import registered
from integrations.runtime import runtime

MAX_CHARACTERS = 100_000
# The author of the versions that come from Murph's or a plugin's own files.
INSTALLER = "(installed)"


def parse(text: str, label: str = "profile") -> ProfileFile:
    if len(text) > MAX_CHARACTERS:
        raise MurphError(f"{label} is over {MAX_CHARACTERS:,} characters.")
    if (document := parse_yaml(text.removeprefix("\ufeff"), label)) is None:
        raise MurphError(f"{label} is empty.")
    return validate(ProfileFile, document, label)


def read(path: Path) -> ProfileFile:
    return parse(read_text(path), path.name)


def terms_of(profile: Profile) -> ProfileFile:
    return ProfileFile.model_validate({key: getattr(profile, key) for key in ProfileFile.model_fields})


def export(profile: Profile) -> str:
    return as_yaml({"name": profile.name} | terms_of(profile).fields())


def as_yaml(value: Any) -> str:
    yaml, text = YAML(), StringIO()
    yaml.default_flow_style, yaml.width = None, 100
    yaml.indent(sequence=4, offset=2)
    yaml.dump(value, text)
    return text.getvalue()


def import_yaml(text: str, *, by: str, name: str = "", label: str = "profile") -> Profile:
    """Create or replace the profile of that name, or else of the name in the text."""
    terms = parse(text, label)
    return store(name or terms.name, terms, by=by)


def store(name: str, terms: ProfileFile, *, by: str) -> Profile:
    """Create or replace a profile. Sessions under it follow from their next run."""
    if not validate(ProfileFile, {"name": name}, "profile").name:
        raise MurphError("The profile needs a name. Add the line 'name: ...' to it.")
    fields = terms.fields()
    with write(durable=True):
        profile, created = Profile.objects.select_for_update(no_key=True).get_or_create(
            name=name.strip(), defaults=fields
        )
        changed = [key for key, value in fields.items() if getattr(profile, key) != value]
        if created or changed:
            Profile.objects.filter(pk=profile.pk).update(**fields)
            ProfileVersion.objects.create(profile=profile, by=by[:200], terms=fields)
            if by != INSTALLER:
                audit.record(by, f"{'added' if created else 'changed'} policy profile", profile, changes=changed)
    profile.refresh_from_db()
    return profile


def restore(version: ProfileVersion, *, by: str) -> Profile:
    return store(version.profile.name, ProfileFile.model_validate(version.terms), by=by)


def must_stay(profile: Profile) -> str:
    """Why the profile cannot be deleted, or an empty string."""
    if profile.name == runtime.current().config.policy.profile:
        return f"'{profile}' is policy.profile in config.yaml. Choose another there first."
    if profile.name in registered("register_profiles"):
        return f"'{profile}' comes with Murph or a plugin, and would be installed again. Edit it instead."
    return ""


def check_deletable(profile: Profile) -> None:
    if reason := must_stay(profile):
        raise Conflict(reason)
    if schedule := profile.schedule_set.first():
        raise Conflict(f"{schedule} uses '{profile}', so it has to stay. Give the schedule another profile first.")
    if session := profile.session_set.first():
        raise Conflict(f"{session} names '{profile}', so it has to stay: it explains what Murph decided there.")


def delete(profile: Profile, *, by: str) -> None:
    with write(durable=True):
        Profile.objects.select_for_update().filter(pk=profile.pk).first()
        check_deletable(profile)
        audit.record(by, "deleted policy profile", profile)
        profile.delete()
