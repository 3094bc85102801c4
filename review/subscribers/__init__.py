from review.subscribers import chat, corrections, learning

__all__ = ["chat", "corrections", "learning"]
