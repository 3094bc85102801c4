from review.admin import answers, autonomy, briefs, gaps, queue

__all__ = ["answers", "autonomy", "briefs", "gaps", "queue"]
