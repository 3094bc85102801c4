"""Drives Murph inside the test's process, through the same doors as its users."""

import json
from datetime import timedelta
from uuid import uuid4

from celery import current_app
from django.apps import apps
from django.test import Client
from django.utils import timezone

from coverage.models import Run
from integrations.host import config, credentials, home
from integrations.index import sync
from integrations.models import Job, SourceStatus
from integrations.runtime import runtime
from murph_site.access import tokens
from tests.support.handbook import HANDBOOK


class Murph:
    def __init__(self, folder):
        self.folder = folder
        self.config, self.secrets = {}, {}
        self.http = Client()
        self.token = tokens.create("tests", ["all"], by="tests")
        for name, text in HANDBOOK.items():
            self.write(name, text)
        self.configure(sources={"handbook": {"kind": "folder", "path": str(folder)}})
        self.sync()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def sync(self, name="handbook"):
        return sync.sync(name)

    def configure(self, **keys):
        self.config |= keys
        home.write_private(credentials.path(), "".join(f"{name}={value}\n" for name, value in self.secrets.items()))
        home.write_private(config.path(), json.dumps(self.config))
        assert not runtime.problem()

    def connect(self, fake):
        self.secrets |= fake.secrets
        self.configure(**fake.config)

    def call(self, method, path, body=None, token=None, **headers):
        headers = {"Authorization": f"Bearer {token or self.token}", **headers}
        data = "" if body is None else json.dumps(body)
        return self.http.generic(method, f"/api/v1{path}", data, "application/json", headers=headers)

    def ok(self, method, path, body=None, **headers):
        response = self.call(method, path, body, **headers)
        assert response.status_code < 300, response.content
        return response.json()

    def cover(self, channel="help", workspace="web", **options):
        ends_at = (timezone.now() + timedelta(hours=8)).isoformat()
        body = {"workspace": workspace, "channels": [channel], "ends_at": ends_at, **options}
        return self.ok("POST", "/sessions", body)["id"]

    def say(self, text, channel="help", actor="asker", **fields):
        message = {"id": uuid4().hex, "channel": channel, "actor": actor, "text": text, **fields}
        return message | self.ok("POST", "/messages", message)

    def ask(self, text, **fields):
        """The finished run."""
        receipt = self.say(text, **fields)
        self.settle()
        return Run.objects.get(pk=receipt["run"])

    def replies(self, run):
        """All that Murph said in the run's thread, but for a holding note."""
        holding = set(run.thread.posts.filter(once__startswith="holding:").values_list("key", flat=True))
        address = run.thread.address
        thread = self.ok("GET", f"/messages?channel={address.channel}&thread={address.thread}")["items"]
        return [message["text"] for message in thread if message["from_murph"] and message["id"] not in holding]

    def review(self, run):
        [item] = [item for item in self.ok("GET", "/reviews")["items"] if item["run"] == run.pk]
        return item

    def decide(self, item, verb="approve", **fields):
        return self.call("POST", f"/reviews/{item['id']}/{verb}", {"version": item["version"], **fields})

    def work(self, kind):
        """Run the Celery task of each due job of one kind, once."""
        if not kind._meta.proxy:
            due = kind.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")
            for pk in due.values_list("pk", flat=True):
                current_app.tasks[kind.task](pk)

    def settle(self, skip_seconds=30, *, waiting=False):
        """Do all due work. Retries and leases that end within `skip_seconds` end at once.

        It fails if work keeps coming back, unless the test expects some to be `waiting`, as a post is in a pause.
        """
        kinds = [kind for kind in apps.get_models() if issubclass(kind, Job) and kind is not SourceStatus]
        for _ in range(20):
            now = timezone.now()
            soon = [kind.objects.filter(due_at__lte=now + timedelta(seconds=skip_seconds)) for kind in kinds]
            if not sum(rows.update(due_at=now) for rows in soon):
                return
            for kind in kinds:
                self.work(kind)
        left = [job for rows in soon for job in rows.all()]
        assert waiting or not left, f"This work never ended: {left}"
