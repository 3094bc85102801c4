"""The version registry. Every change to how Murphy judges passes through here, and so reaches every process."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from integrations.audit import audit
from integrations.db.database import write
from integrations.db.validating import as_murph_error
from integrations.errors import Conflict, MurphError
from integrations.text.words import storable
from safety.models import Rules, Version
from safety.models.rules import CARE, HARM_THRESHOLDS, WORD_LISTS

# The major version. Raise it in a release that changes how `safety.screening.steps` decides.
LOGIC = 2
LOGIC_SUMMARY = (
    "A decision settles its messages, false alarms are remembered, and someone at risk is never warned or blocked."
)


def install() -> Rules:
    """The rules, made on first use. Installing Murph approves the logic that it came with."""
    if rules := Rules.objects.filter(pk=1).first():
        return rules
    with write():
        rules, created = Rules.objects.get_or_create(pk=1)
        if created:
            _add((LOGIC, 0, 0), Version.Change.LOGIC, LOGIC_SUMMARY, "installation")
        return rules


def latest() -> Version:
    install()
    return Version.objects.all()[0]


def awaits_approval(version: Version) -> bool:
    return version.major < LOGIC


def has_unapproved_logic() -> bool:
    """Whether an upgrade brought logic that waits for approval. It only reads, so any page may ask."""
    version = Version.objects.first()
    return version is not None and awaits_approval(version)


def label(version: Version) -> str:
    return f"{LOGIC}.0.0-unapproved" if awaits_approval(version) else str(version)


def touch(stamp: str = "stamp") -> None:
    """Has every process reload once this transaction commits, and holds off other changes until then."""
    install()
    Rules.objects.filter(pk=1).update(**{stamp: uuid4()})


def bump(change: Version.Change, description: str, *, by: str) -> Version:
    """Adds the next version. Call this in the transaction of the change."""
    touch()
    now = latest()
    number = {
        Version.Change.PATTERN: (now.major, now.minor, now.patch + 1),
        Version.Change.TUNING: (now.major, now.minor + 1, 0),
        Version.Change.LOGIC: (LOGIC, 0, 0),
    }[change]
    return _add(number, change, description, by)


def tune(values: Mapping[str, Any], *, by: str) -> None:
    with write():
        touch()
        rules = install()
        changes = {name: (getattr(rules, name), new) for name, new in values.items() if getattr(rules, name) != new}
        if not changes:
            return
        for name, (_, new) in changes.items():
            setattr(rules, name, new)
        with as_murph_error():
            rules.full_clean()
        rules.save(update_fields=list(changes))
        kind = Version.Change.PATTERN if changes.keys() <= {*WORD_LISTS, *CARE} else Version.Change.TUNING
        version = bump(kind, " ".join(_describe(name, *change) for name, change in changes.items()), by=by)
        audit.record(by, "changed", rules, version=str(version), changes=changes)


def approve_logic(reason: str, *, by: str) -> Version:
    reason = required_reason(reason)
    with write():
        touch()
        if not has_unapproved_logic():
            raise Conflict("The decision logic in this release is already approved.")
        version = bump(Version.Change.LOGIC, f"{LOGIC_SUMMARY} Approved because: {reason}", by=by)
        audit.record(by, "approved", install(), version=str(version), reason=reason)
        return version


def required_reason(reason: str) -> str:
    if not (reason := storable(reason).strip()):
        raise MurphError("Give a reason. It goes in the audit log.")
    return reason


def _add(number: tuple[int, int, int], change: Version.Change, description: str, by: str) -> Version:
    major, minor, patch = number
    thresholds = Rules.objects.values(*HARM_THRESHOLDS).get()
    return Version.objects.create(
        major=major,
        minor=minor,
        patch=patch,
        change=change,
        description=description,
        thresholds=thresholds,
        approved_by=by,
    )


def _describe(name: str, old: Any, new: Any) -> str:
    label = name.replace("_", " ").capitalize()
    if name in WORD_LISTS:
        return f"{label}: {len(set(new) - set(old))} added, {len(set(old) - set(new))} removed."
    return f"{label}: changed." if name in CARE else f"{label}: {old:g} to {new:g}."
