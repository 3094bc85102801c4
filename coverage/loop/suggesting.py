"""The sections that a note may link, where Murph has no answer or is unsure of one."""

from coverage.models import ActionKind, Gate
from coverage.policy import topics
from coverage.policy.case import Case
from coverage.policy.gates import Ruling, decide
from coverage.policy.profiles import Policy
from integrations.runtime import runtime
from integrations.sources.base import Evidence, Indexed
from integrations.text.secrets import mask

MOST = 3
UNSURE = (Gate.NO_ANSWER, Gate.LOW_CONFIDENCE, Gate.STALE_EVIDENCE, Gate.GROUNDING, Gate.INCOMPLETE_PAGE)


def suggest(nearby: list[Evidence], case: Case, ruling: Ruling, policy: Policy) -> list[dict[str, object]]:
    if ruling.gate not in UNSURE or not policy.holding_note or case.overheard:
        return []
    allowed = (
        each for each in filter(_is_a_page, nearby) if not each.outdated and decide(_as_reply(each, case), policy).sends
    )
    sections = {(each.source, each.document, each.url or each.heading): _section(each) for each in allowed}
    return list(sections.values())[:MOST]


def _is_a_page(passage: Evidence) -> bool:
    """Whether an asker could open it. A saved answer would only show them someone else's question."""
    connected = runtime.current().sources.get(passage.source)
    return bool(passage.url or (connected and isinstance(connected.source, Indexed)))


def _as_reply(passage: Evidence, case: Case) -> Case:
    """A link passes the gates that a sure quote of its passage would. It claims nothing, not even about now."""
    text = f"{passage.title}\n{passage.heading}\n{passage.text}"
    return Case(
        question=case.question,
        channel=case.channel,
        unnamed=case.unnamed,
        safety=case.safety,
        kind=ActionKind.REPLY,
        text=text,
        confidence=1,
        topics=case.topics,
        possible_topics=case.possible_topics + topics.find(case.question, text).possible,
        about_now=False,
        rests_on_chat=passage.from_chat,
        rests_on_outsiders=passage.untrusted,
        rests_on_outdated=passage.outdated,
    )


def _section(passage: Evidence) -> dict[str, object]:
    heading = passage.heading.rpartition(" > ")[2]
    title = ": ".join(dict.fromkeys(filter(None, [passage.title or passage.document, heading])))
    where = {"source": passage.source, "document": passage.document, "url": passage.url}
    return {**where, "title": mask(title), "public": passage.public}
