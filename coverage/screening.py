"""Step 3: where the loop meets the safety layer."""

from coverage.inquiry import Inquiry
from coverage.policy.case import Safety


class Screening:
    """A message being screened. No screen is connected, so there is no verdict and nothing is flagged."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry

    def early(self) -> Safety | None:
        """The verdict, if it must be known before drafting."""
        return None

    def verdict(self) -> Safety:
        """Waits for the verdict. Nothing is queued or sent, and no tool of the model's runs, before it."""
        return Safety()
