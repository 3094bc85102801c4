from safety.admin import conversations, escalations, patterns, people, precedents, rules

__all__ = ["conversations", "escalations", "patterns", "people", "precedents", "rules"]
