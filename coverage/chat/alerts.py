"""Alerts for the operators."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPException

from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.utils import timezone

from coverage.chat.links import admin_link
from coverage.delivery import delivery
from coverage.models import Alert, Connection, Post
from integrations.db import database
from integrations.errors import ServiceError
from integrations.jobs import jobs
from integrations.runtime import runtime
from integrations.text.secrets import mask
from safety.escalations import contacts

logger = logging.getLogger(__name__)

MODEL_BACKEND = "django.contrib.auth.backends.ModelBackend"
# After this long without the chat message, the email goes.
CHAT_PATIENCE = timedelta(minutes=2)
SMTP_TIMEOUT = 15
CRISIS = "crisis:"


def tell_operators(key: str, text: str, *, quiet: timedelta = timedelta(hours=1)) -> None:
    """Alerts the operators, in chat or else by email. The same key again within `quiet` says nothing."""
    with database.write():
        if Alert.objects.filter(key=key, at__gt=timezone.now() - quiet).exists():
            return
        logger.error("%s", text)
        _alert(User.objects.with_perm("coverage.change_session", backend=MODEL_BACKEND), key, mask(text))


def tell_crisis_contact(escalation_id: int) -> None:
    """Alerts a person, once for each case, that someone may hurt themselves. It names nobody and quotes nothing."""
    page = admin_link("", "admin:safety_escalation_change", escalation_id).url
    text = f"Someone who wrote to Murph may be at risk of hurting themselves. Please reach out to them now: {page}"
    with database.write():
        if not Alert.objects.filter(key=(key := f"{CRISIS}{escalation_id}")).exists():
            _alert(contacts.for_crisis(), key, text)


def send(alert_id: int) -> None:
    jobs.work(Alert.objects.all, alert_id, _attempt, _give_up)


def _alert(users: Iterable[User], key: str, text: str) -> None:
    for user in users:
        Alert.wake(Alert.objects.create(key=key, user=user, text=text).pk)


def _give_up(lease: jobs.Lease[Alert], error: str) -> None:
    alert = lease.job
    with database.write():
        lease.finish(result=f"Not delivered. {mask(error)}")
        if alert.key.startswith(CRISIS):  # It must not rest on one person who cannot be reached.
            tried = Alert.objects.filter(key=alert.key).values("user")
            _alert(contacts.deciders().exclude(pk__in=tried), alert.key, alert.text)


def _attempt(lease: jobs.Lease[Alert]) -> None:
    alert, post = lease.job, lease.job.post
    if not post and (account := _best_account(alert.user)):
        with database.write():
            links = [admin_link("Open Murph", "admin:index")]
            posting = delivery.post_note(delivery.direct(*account), alert.text, links=links)
            lease.postpone(delivery.POLL_SECONDS, post=posting)
    elif post and post.state == Post.State.SENT:
        lease.finish(result="Sent in chat.")
    elif post and post.due_at and timezone.now() - post.created_at < CHAT_PATIENCE:
        lease.postpone(delivery.POLL_SECONDS, attempts=0)
    else:
        _email(alert)
        lease.finish(result="Sent by email.")


def _best_account(user: User) -> tuple[str, str] | None:
    ailing = {workspace for row in Connection.objects.exclude(error="") for workspace in row.workspaces}
    accounts = user.chat_accounts.order_by("pk").values_list("workspace", "actor")
    return min(accounts, key=lambda account: account[0] in ailing, default=None)


def _email(alert: Alert) -> None:
    snapshot = runtime.current()
    chat = "Chat did not work" if alert.post else "They have no linked chat account"
    if not (server := snapshot.config.email):
        raise ServiceError(f"{chat}, and config.yaml has no email section.", retry=False)
    if not alert.user.email:
        raise ServiceError(f"{chat}, and {alert.user.get_username()} has no email address.", retry=False)
    connection = EmailBackend(
        server.host,
        server.port,
        server.user,
        snapshot.credentials.get("EMAIL_PASSWORD"),
        use_tls=server.security == "starttls",
        use_ssl=server.security == "tls",
        timeout=SMTP_TIMEOUT,
    )
    body = f"{alert.text}\n\n{admin_link('', 'admin:index').url}\n"
    database.release()
    try:
        EmailMessage("Murph needs attention", body, server.sender, [alert.user.email], connection=connection).send()
    except (SMTPException, OSError) as error:
        raise ServiceError(f"The mail server did not take it: {error}") from error
