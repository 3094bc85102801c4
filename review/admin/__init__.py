from integrations.templatetags import slots
from review.admin import answers, autonomy, briefs, gaps, queue

__all__ = ["answers", "autonomy", "briefs", "gaps", "queue"]

slots.fill("action_verbs", "review/action_verbs.html")
slots.fill("citation_link", "review/cited_answer.html")
