from coverage.drafting import trust
from coverage.drafting.confidence import fitted
from integrations.runtime import runtime


def auto_send_notice() -> str:
    """A warning for whoever can turn auto-send on. Empty where a model drafts and its second look is trusted."""
    if runtime.current().config.model.chosen_for("draft").provider != "local":
        return trust.notice(runtime.current())
    measured = fitted()
    return (
        "With no language model, Murph is a good finder and gives an occasional answer, as a quote. On real handbooks "
        f"it answered {measured.answered:.0f}% of the questions that had an answer, and "
        f"{measured.wrong_of_sent:.0f}% of the quotes that it sent were wrong or incomplete. A model, hosted or local, "
        "writes real answers. Measure it on your own questions with murph eval."
    )
