from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from coverage.skills.files import FrontMatter, Skill, load
from integrations.encoders.embedding import embed, embed_question
from integrations.encoders.encoder import Floats
from integrations.errors import MurphError
from integrations.sources.base import ConnectedSource
from integrations.text.words import stems, words

MAX_SKILLS = 3
# The cosine from which a question is like a skill's description or one of its examples.
ALIKE = 0.5


@dataclass(frozen=True)
class Chosen:
    # By the skill's name, best first.
    instructions: dict[str, str] = field(default_factory=dict)
    # Each high-risk skill at hand: None where it applies, or else the sources that bring it to bear if cited.
    risky: dict[str, set[str] | None] = field(default_factory=dict)
    problem: str = ""

    def hold(self, cited: Collection[str]) -> str:
        """Why a person must review a draft that cites these sources, if so."""
        names = [name for name, sources in self.risky.items() if sources is None or sources.intersection(cited)]
        return f"A high-risk skill applies: {', '.join(names)}." if names else self.problem


def choose(question: str, sources: Mapping[str, ConnectedSource], answering: Collection[str]) -> Chosen:
    """The skills that fit a question. `answering` names the sources whose evidence looks best."""
    try:
        skills = load()
    except MurphError as error:
        # The file that cannot be read may be the one that would have held this draft.
        return Chosen(problem=f"A skill cannot be read. {error}")
    scores: dict[Skill, float] = {}
    risky: dict[str, set[str] | None] = {}
    for skill in skills:
        wanted = {name.lower() for name in skill.about.sources}
        at_hand = {name for name, each in sources.items() if wanted & {name.lower(), each.options.kind}}
        if wanted and not at_hand:
            continue
        if (fit := _fit(question, skill.about)) >= ALIKE or at_hand.intersection(answering):
            scores[skill] = fit
        if skill.about.risk == "high":
            risky[skill.name] = None if skill in scores else at_hand
    best = sorted(scores, key=lambda skill: -scores[skill])[:MAX_SKILLS]
    return Chosen({skill.name: skill.instructions for skill in best}, risky)


def _fit(question: str, about: FrontMatter) -> float:
    asked = _spaced(question)
    if any(_spaced(keyword) in asked for keyword in about.keywords if words(keyword)):
        return 1
    return float((_vectors((about.description, *about.examples)) @ embed_question(question)).max())


def _spaced(text: str) -> str:
    return f" {' '.join(stems(words(text)))} "


@lru_cache(maxsize=1024)
def _vectors(texts: tuple[str, ...]) -> Floats:
    return embed(texts)
