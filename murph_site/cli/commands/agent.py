import sys
from typing import Annotated

import typer

from integrations.errors import MurphError
from murph_site.agent.conversation import Conversation
from murph_site.cli import asking, output
from murph_site.cli.output import tell
from murph_site.cli.startup import BY, start

app = typer.Typer()

DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@app.command()
def agent(prompt: Annotated[list[str] | None, typer.Argument(help="Leave it out for a conversation.")] = None) -> None:
    """Ask Murph Agent about set-up, a run, policy or plugins. It shows each change and asks first."""
    start(checked=False)
    conversation = Conversation(_confirm, lambda doing: tell(f"({doing})"), by=f"{BY} (Murph Agent)")
    if prompt:
        return print(output.harmless(conversation.answer(" ".join(prompt))))
    tell("Ask about set-up, a run, policy or plugins. An empty line ends.")
    while question := _next_question():
        try:
            print(f"{output.harmless(conversation.answer(question))}\n")
        except MurphError as error:
            tell(str(error))
    return None


def _next_question() -> str:
    print("> ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _confirm(diff: str) -> bool:
    for line in output.harmless(diff).split("\n"):
        typer.secho(line, fg=DIFF_COLOURS.get(line[:1]), err=True)
    try:
        return asking.yes("Make this change?")
    except MurphError:  # Nobody is there to ask.
        return False
