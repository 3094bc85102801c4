from review.models.briefs import Brief, Closure
from review.models.decisions import Decision, QueuedReply
from review.models.desk import DeskItem
from review.models.learning import Gap, GapQuestion, SavedAnswer

__all__ = ["Brief", "Closure", "Decision", "DeskItem", "Gap", "GapQuestion", "QueuedReply", "SavedAnswer"]
