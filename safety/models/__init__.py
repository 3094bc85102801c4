from safety.models.decisions import Screened
from safety.models.escalations import Escalation
from safety.models.patterns import KnowledgeExport, Pattern, Precedent
from safety.models.people import BanChange, DeviceBan, Person, Strike
from safety.models.rules import Rules, Version

__all__ = [
    "BanChange",
    "DeviceBan",
    "Escalation",
    "KnowledgeExport",
    "Pattern",
    "Person",
    "Precedent",
    "Rules",
    "Screened",
    "Strike",
    "Version",
]
