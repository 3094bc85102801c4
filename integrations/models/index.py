from uuid import uuid4

from django.db import models

from integrations.models.jobs import Job


class SourceStatus(Job):
    """How a source is doing, and the job of keeping its part of the index in step."""

    task = "integrations.tasks.sync_source"

    name = models.CharField(max_length=64, unique=True)
    options = models.JSONField(default=dict, help_text="The options that it was last synced with.")
    # Changes with the source's passages, which tells every process to reload its vectors.
    stamp = models.UUIDField(default=uuid4)
    synced_at = models.DateTimeField(null=True, blank=True)
    documents = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    unreadable = models.JSONField(default=list, blank=True)
    # Of the sync that is under way, as `index.progress` keeps it.
    progress = models.JSONField(null=True, blank=True)
    found = models.TextField("last test", blank=True)
    failure = models.TextField("last failed read", blank=True)
    failed_at = models.DateTimeField(null=True, blank=True)

    class Meta(Job.Meta):
        verbose_name = "source"

    def __str__(self) -> str:
        return self.name


class IndexedDocument(models.Model):
    source = models.CharField(max_length=64)
    key = models.CharField(max_length=1000)
    version = models.CharField(max_length=200)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    outdated = models.BooleanField(default=False)
    withheld = models.PositiveIntegerField(default=0, help_text="How many of its comments are restricted.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_document_per_key")]

    def __str__(self) -> str:
        return f"{self.source}: {self.key}"


class Passage(models.Model):
    document = models.ForeignKey(IndexedDocument, models.CASCADE, related_name="passages")
    source = models.CharField(max_length=64, db_index=True)
    heading = models.TextField(blank=True)
    text = models.TextField()
    anchor = models.TextField(blank=True, default="")
    # Whether it holds the start, and the end, of its section.
    opens = models.BooleanField(default=True)
    closes = models.BooleanField(default=True)
    # Stemmed in Python, so that SQLite and PostgreSQL match the same words.
    terms = models.TextField()
    vector = models.BinaryField(null=True)

    class Meta:
        indexes = [models.Index(fields=["source"], condition=models.Q(vector=None), name="passage_unembedded")]

    def __str__(self) -> str:
        return self.heading or self.text[:60]


class TermCount(models.Model):
    """How many of a source's passages hold a term, as `index.term_counts` keeps it."""

    term = models.TextField()
    source = models.CharField(max_length=64)
    passages = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term", "source"], name="one_count_per_term")]

    def __str__(self) -> str:
        return self.term


class Sketch(models.Model):
    """The vectors of a source's passages in one range of ids, as `index.sketches` keeps them."""

    source = models.CharField(max_length=64)
    number = models.BigIntegerField()
    stamp = models.UUIDField(default=uuid4)
    ids = models.BinaryField()
    signs = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "number"], name="one_sketch_per_range")]

    def __str__(self) -> str:
        return f"{self.source}: {self.number}"
