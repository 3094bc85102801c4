import os
import re
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
from hypothesis import settings

# A server on which the tests may create databases. DATABASE_URL itself is never touched.
POSTGRES_URL = os.environ.get("MURPH_TEST_POSTGRES_URL")

settings.register_profile("murph", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("murph")


def isolate():
    """Keep the developer's own services and keys out of the tests."""
    sources = "NOTION|GITHUB|LINEAR|CONFLUENCE|JIRA|GOOGLE|BRAVE|TAVILY"
    live = re.compile(rf"(DATABASE|REDIS)_URL|(SLACK|DISCORD|ANTHROPIC|OPENAI|AWS|{sources})_")
    for name in filter(live.match, list(os.environ)):
        del os.environ[name]
    os.environ |= {"AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": "127.0.0.1,localhost"}


@contextmanager
def scratch_database():
    name = f"murph_test_{uuid4().hex}"
    with psycopg.connect(POSTGRES_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(POSTGRES_URL)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
