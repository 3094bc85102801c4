from review.subscribers import learning

__all__ = ["learning"]
