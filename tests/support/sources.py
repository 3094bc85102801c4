from integrations.models import IndexedDocument
from integrations.runtime import runtime


def source(name):
    return runtime.current().sources[name].source


def indexed(name):
    return set(IndexedDocument.objects.filter(source=name).values_list("key", flat=True))


def failures(run):
    return {
        name: why for event in run.events.filter(kind="retrieved") for name, why in event.details["failures"].items()
    }


def cited(run):
    return [(citation.source, citation.document) for citation in run.action.citations]
