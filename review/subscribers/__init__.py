from review.subscribers import chat, learning

__all__ = ["chat", "learning"]
