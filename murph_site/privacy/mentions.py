"""Taking an erased person's name out of other people's messages, where Murph put it in place of their id."""

import re
from collections.abc import Sequence

from coverage.models import Message, Run
from coverage.models.erasures import ERASED
from integrations.channels import names
from integrations.models.names import NAME_CHARACTERS
from integrations.text.words import fold
from safety.models import Screened

_WORD_END = re.compile(r"(?<=\S)(?!\w)")


def forget(workspace: str, actor: str) -> bool:
    """Takes a person's name out of mentions, before the names go. Returns whether any message had one."""
    if not (spellings := names.spellings(workspace, [actor]).get(actor)):
        return False
    changed = 0
    for rows in (Message.objects.filter(channel__workspace=workspace), Screened.objects.filter(workspace=workspace)):
        for pk, text in list(rows.filter(text__contains="@").values_list("pk", "text")):
            if (unnamed := _without(spellings, text)) != text:
                changed += rows.filter(pk=pk).update(text=unnamed, **({"tokens": ""} if rows.model is Screened else {}))
    runs = Run.objects.filter(thread__channel__workspace=workspace, case__question__icontains="@")
    for pk, case in list(runs.values_list("pk", "case")):
        if case and (unnamed := _without(spellings, case["question"])) != case["question"]:
            Run.objects.filter(pk=pk).update(case=case | {"question": unnamed})
    return bool(changed)


def _without(spellings: Sequence[str], text: str) -> str:
    def unnamed(after_sign: str) -> str:
        ends = [found.end() for found in _WORD_END.finditer(after_sign[: NAME_CHARACTERS + 1])]
        end = next((end for end in reversed(ends) if fold(after_sign[:end]) in spellings), None)
        return after_sign if end is None else ERASED + after_sign[end:]

    if not any(f"@{spelling}" in fold(text) for spelling in spellings):
        return text
    # An `@` after a letter is in an address.
    first, *rest = re.split(r"(?<!\w)@", text)
    return "@".join([first, *map(unnamed, rest)])
