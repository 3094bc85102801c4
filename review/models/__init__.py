from review.models.decisions import Decision, QueuedReply

__all__ = ["Decision", "QueuedReply"]
