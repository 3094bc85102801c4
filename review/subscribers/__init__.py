from review.subscribers import askers, chat, corrections, learning

__all__ = ["askers", "chat", "corrections", "learning"]
