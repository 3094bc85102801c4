from integrations.plugins import hookimpl
from integrations.sources.base import SourceKind, SourceOptions
from review.learning import answers, source


@hookimpl
def register_sources() -> dict[str, SourceKind]:
    return {answers.SOURCE: SourceKind(SourceOptions, lambda *_: source.SavedAnswers(), standing=True)}
