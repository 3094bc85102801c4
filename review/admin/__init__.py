from review.admin import queue

__all__ = ["queue"]
