"""Precedents as files in S3, searched through a Bedrock knowledge base."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import PurePosixPath
from typing import Any
from uuid import uuid4

from integrations.db import database
from integrations.errors import ServiceError
from integrations.host.config import KnowledgeBaseConfig
from integrations.http import LazyClient
from integrations.runtime.runtime import Runtime

QUERY_CHARACTERS = 20_000
RESULTS = 5
VECTOR_SEARCH, MANAGED_SEARCH = "vectorSearchConfiguration", "managedSearchConfiguration"
SERVICES = ("s3", "bedrock-agent", "bedrock-agent-runtime")
SECRETS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


class BedrockKnowledgeBase:
    def __init__(self, config: KnowledgeBaseConfig, secrets: tuple[str, ...]) -> None:
        self.config = config
        self._secrets = {name.lower(): secret or None for name, secret in zip(SECRETS, secrets, strict=True)}
        self._source = {"knowledgeBaseId": config.id, "dataSourceId": config.data_source}
        self._search = VECTOR_SEARCH
        self._clients = {service: LazyClient(partial(self._open_client, service)) for service in SERVICES}

    def nearest(self, text: str) -> dict[str, float]:
        """The scores of the documents nearest to a text, by the name of their precedent."""
        scores: dict[str, float] = {}
        for result in self._retrieve(text, self._search):
            name = PurePosixPath(result.get("location", {}).get("s3Location", {}).get("uri", "")).stem
            scores[name] = max(scores.get(name, 0), result.get("score", 0))
        return scores

    def names(self) -> set[str]:
        with self._calling("s3") as s3:
            pages = s3.get_paginator("list_objects_v2").paginate(Bucket=self.config.bucket, Prefix=self._key("", ""))
            return {PurePosixPath(each["Key"]).stem for page in pages for each in page.get("Contents", [])}

    def put(self, name: str, text: str) -> None:
        with self._calling("s3") as s3:
            s3.put_object(Bucket=self.config.bucket, Key=self._key(name), Body=text.encode(), ContentType="text/plain")

    def delete(self, name: str) -> None:
        with self._calling("s3") as s3:
            s3.delete_object(Bucket=self.config.bucket, Key=self._key(name))

    def start_ingestion(self) -> str:
        with self._calling("bedrock-agent") as agent:
            started = agent.start_ingestion_job(**self._source, clientToken=str(uuid4()))
        return str(started["ingestionJob"]["ingestionJobId"])

    def has_ingested(self, job_id: str) -> bool:
        """Whether an ingestion job has ended. Raises `ServiceError` if it left anything out."""
        with self._calling("bedrock-agent") as agent:
            job = agent.get_ingestion_job(**self._source, ingestionJobId=job_id)["ingestionJob"]
        if job["status"] in ("STARTING", "IN_PROGRESS", "STOPPING"):
            return False
        failed = job.get("statistics", {}).get("numberOfDocumentsFailed", 0)
        if job["status"] != "COMPLETE" or failed:
            why = " ".join(job.get("failureReasons", []))
            raise ServiceError(f"Bedrock's ingestion ended as {job['status']}, with {failed} documents failed. {why}")
        return True

    def _retrieve(self, text: str, search: str) -> list[dict[str, Any]]:
        try:
            with self._calling("bedrock-agent-runtime") as client:
                found = client.retrieve(
                    knowledgeBaseId=self.config.id,
                    retrievalQuery={"text": text[:QUERY_CHARACTERS]},
                    retrievalConfiguration={search: {"numberOfResults": RESULTS}},
                )
        except ServiceError as error:
            # A managed knowledge base refuses a vector search. Asking for its type would need another permission.
            if search == MANAGED_SEARCH or "managed" not in str(error).lower():
                raise
            return self._retrieve(text, MANAGED_SEARCH)
        self._search = search
        return list(found["retrievalResults"])

    def _key(self, name: str, suffix: str = ".txt") -> str:
        return f"{self.config.prefix.strip('/')}/{name}{suffix}".lstrip("/")

    def _open_client(self, service: str) -> Any:
        import boto3
        from botocore.config import Config

        limits = Config(connect_timeout=3, read_timeout=10, retries={"total_max_attempts": 2})
        session = boto3.Session(region_name=self.config.region, **self._secrets)
        return session.client(service, endpoint_url=self.config.endpoint_url, config=limits)

    @contextmanager
    def _calling(self, service: str) -> Iterator[Any]:
        from botocore.exceptions import BotoCoreError, ClientError

        database.release()
        try:
            yield self._clients[service]()
        except (BotoCoreError, ClientError) as error:
            raise ServiceError(f"AWS ({service}): {error}") from error


def configured(snapshot: Runtime) -> BedrockKnowledgeBase | None:
    config = snapshot.config.safety.knowledge_base
    return _open(config, tuple(map(snapshot.credentials.get, SECRETS))) if config else None


_open = lru_cache(maxsize=1)(BedrockKnowledgeBase)
