"""Keeps a Bedrock knowledge base in step with the precedents. Changes go in batches: it runs one job at a time."""

import logging
import re
from hashlib import sha256
from typing import Any

from integrations.db.database import write
from integrations.errors import ServiceError
from integrations.runtime import runtime
from safety.knowledge import bedrock
from safety.models import KnowledgeExport, Precedent

logger = logging.getLogger(__name__)

# The folder may hold other people's files too.
_OURS = re.compile("[0-9a-f]{32}")


def follow() -> None:
    if not (store := bedrock.configured(runtime.current())):
        return
    state = KnowledgeExport.objects.first() or KnowledgeExport()
    active = Precedent.objects.filter(status=Precedent.Status.ACTIVE)
    wanted = {name.hex for name in active.values_list("name", flat=True)}
    digest = sha256(f"{store.config} {sorted(wanted)}".encode()).hexdigest()
    try:
        if state.job and not state.complete:
            if not store.has_ingested(state.job):
                return
            _note(complete=True, error="")
        if digest != state.digest:
            _mirror(store, wanted)
            _note(digest=digest, job=store.start_ingestion(), complete=False, error="")
    except ServiceError as error:
        logger.warning("The knowledge base is behind. %s", error)
        _note(digest="", job="", complete=False, error=str(error))


def _mirror(store: bedrock.BedrockKnowledgeBase, wanted: set[str]) -> None:
    stored = set(filter(_OURS.fullmatch, store.names()))
    for name in stored - wanted:
        store.delete(name)
    for name in wanted - stored:
        if precedent := Precedent.objects.filter(name=name).first():
            store.put(name, precedent.text)


def _note(**fields: Any) -> None:
    with write():
        KnowledgeExport.objects.update_or_create(pk=1, defaults=fields)
