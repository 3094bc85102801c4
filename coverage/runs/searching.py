"""Finding messages by their words, their writer or their channel."""

from django.db.models import Q

from integrations.channels import names


def for_word(word: str) -> Q:
    """A filter for messages. `@kim` finds a writer, `#help` a channel, and any other word a text or a writer's name."""
    if word.startswith("@"):
        return by_writer(word)
    if word.startswith("#"):
        return in_channel(word) | Q(text__icontains=word)
    return Q(text__icontains=word) | _named(word)


def by_writer(typed: str) -> Q:
    """An id, or part of a name."""
    return Q(actor=typed.removeprefix("@")) | _named(typed)


def in_channel(typed: str) -> Q:
    """An id, or a whole name."""
    bare = typed.removeprefix("#")
    return Q(channel__key__in=[typed, bare]) | Q(channel__name__iexact=bare)


def _named(term: str) -> Q:
    return names.matching(term, names.Kind.PERSON, workspace="channel__workspace", key="actor")
