from coverage import manners
from coverage.models import Outcome
from integrations.outbox import Payload, subscribe


@subscribe("run.ended", when=lambda news: news["outcome"] == Outcome.QUEUED)
def tell_the_asker(news: Payload) -> None:
    manners.send_holding_note(news["run"])


@subscribe("message.direct")
def decline_direct_message(news: Payload) -> None:
    manners.decline_direct_message(news["message"])
