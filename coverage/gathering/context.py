"""What a run takes in besides evidence: skills and memory."""

from coverage.gathering.gathering import Gathered
from coverage.gathering.inquiry import Inquiry
from coverage.memory.notes import recall
from coverage.memory.recap import recap
from coverage.models import Reach
from coverage.skills.choosing import choose


def add_context(inquiry: Inquiry, gathered: Gathered) -> None:
    run, place = inquiry.run, inquiry.place
    sources = inquiry.runtime.sources_for(place)
    gathered.skills = choose(inquiry.question, sources, answering={each.source for each in gathered.evidence[:1]})
    notes = []
    # A quote cannot use memory, so only a language model is given any.
    if inquiry.runtime.model("draft"):
        notes = recall(inquiry.question, place, run.thread_id)
        gathered.context += [note.text for note in notes]
        gathered.context += recap(run.thread_id, place.audience, run.pk) if run.pk and inquiry.history else []
        gathered.internal_context = any(note.reach != Reach.PUBLIC for note in notes)
    if gathered.skills.instructions or notes:
        inquiry.timeline.note("briefed", skills=list(gathered.skills.instructions), memory=[note.pk for note in notes])
