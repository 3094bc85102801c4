from integrations.models.audit import AuditEntry
from integrations.models.index import IndexedDocument, Passage, Sketch, SourceStatus, TermCount
from integrations.models.jobs import FailedJob, Job, OutboxEvent
from integrations.models.names import ChatName, Listing
from integrations.models.plugins import Plugin
from integrations.models.slack import SlackUser
from integrations.models.spend import Spend

__all__ = [
    "AuditEntry",
    "ChatName",
    "FailedJob",
    "IndexedDocument",
    "Job",
    "Listing",
    "OutboxEvent",
    "Passage",
    "Plugin",
    "Sketch",
    "SlackUser",
    "SourceStatus",
    "Spend",
    "TermCount",
]
