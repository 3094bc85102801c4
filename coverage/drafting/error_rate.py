from coverage.drafting.confidence import fitted
from integrations.runtime import runtime


def auto_send_notice() -> str:
    """For whoever can turn auto-send on. Empty where a language model drafts."""
    if runtime.current().config.model.chosen_for("draft").provider != "local":
        return ""
    measured = fitted()
    return (
        f"With no language model, Murph quotes passages. On public test sets, {measured.wrong_of_sent:.0f}% of the "
        f"quotes that it sent came from the wrong document, and it answered {measured.answered_of_unanswerable:.0f}% "
        "of the questions that had no answer. Measure it on your own questions with murph eval."
    )
