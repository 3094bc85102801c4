"""Names for people to read. JSON keeps the ids, which scripts rely on."""

from typing import Any

from integrations.channels import names
from murph_site.cli.output import Row

PEOPLE = ("away_actor", "urgent_contact")


def by_name(row: Row, as_json: bool) -> Row:
    if as_json or ":" not in (workspace := row["workspace"]):
        return row
    named: dict[str, Any] = {"workspace": names.workspace(workspace)}
    named |= {field: names.label(workspace, names.Kind.PERSON, row[field]) for field in PEOPLE if row.get(field)}
    if "channels" in row:
        named["channels"] = [names.channel(workspace, key) for key in row["channels"]]
    return {**row, **named}
