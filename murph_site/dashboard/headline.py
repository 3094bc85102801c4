"""The dashboard's headline. It is green only if a question in any covered channel would be heard and handled."""

from dataclasses import dataclass, field

from coverage.connections import readiness
from coverage.models import Session
from coverage.sessions import sessions
from murph_site.monitoring import heartbeat


@dataclass(frozen=True)
class Headline:
    # good, warn, bad or empty
    tone: str
    text: str
    problems: list[str] = field(default_factory=list)


def now() -> Headline:
    if sessions.is_paused():
        return Headline("warn", "Murph is paused")
    if not heartbeat.is_recent():
        return Headline("bad", "Murph is not running", [heartbeat.NO_WORKER])
    if not (found := list(readiness.obstacles(list(Session.objects.active())))):
        return Headline("", "Murph is off duty")
    if not (obstacles := list(dict.fromkeys(filter(None, found)))):
        return Headline("good", "Murph is covering")
    if not (lasting := [each.text for each in obstacles if not each.pending]):
        return Headline("warn", "Murph is getting ready", [each.text for each in obstacles])
    if all(each and not each.pending for each in found):
        return Headline("bad", "Murph cannot cover", lasting)
    return Headline("warn", "Murph covers only some channels", lasting)
