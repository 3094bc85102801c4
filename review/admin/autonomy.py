from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from coverage.drafting.error_rate import auto_send_notice
from coverage.evaluation import playground
from coverage.models import Mode, Profile, Run
from integrations.admin.base import Menu
from integrations.admin.pages import PageAdmin, as_id
from integrations.runtime import runtime
from review.learning import approval_rates, floor, replay
from review.models import Decision

REPLAYED = 1000
SHOWN = 30


@admin.register(Decision)
class AutonomyAdmin(PageAdmin):
    menu = Menu("Policy", "Autonomy", "tune", 30)

    def overview(self, request: HttpRequest) -> HttpResponse:
        profiles = list(Profile.objects.all())
        wanted = request.GET.get("profile", "grounded")
        profile = next((each for each in profiles if each.name == wanted), profiles[0] if profiles else None)
        session = as_id(request.GET.get("session"))
        runs = Run.objects.filter(session=session) if session else Run.objects.all()
        result = replay.replay(profile, runs, newest=REPLAYED) if profile else replay.Replay()
        by_channel, by_topic = approval_rates.by_channel_and_topic()
        return self.page(
            request,
            "review/autonomy.html",
            profiles=profiles,
            profile=profile,
            sessions=playground.real_sessions()[:SHOWN],
            session=session,
            replay=result,
            proposal=floor.from_the_record(
                by_model=runtime.current().config.model.chosen_for("draft").provider != "local"
            ),
            # What reviewers would have stopped comes first.
            changes=sorted(result.changed, key=lambda change: change.reviewed not in ("rejected", "edited"))[:SHOWN],
            notice=auto_send_notice() if profile and profile.mode == Mode.AUTO_SEND_LOW_RISK else "",
            tables={"Channel": by_channel[:SHOWN], "Topic": by_topic} if by_channel else {},
        )
