"""S3 and Bedrock Knowledge Bases, played by ministack."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import boto3
from aiohttp import web

from tests.fakes.server import FakeServer

# It pins an older botocore than Murph needs, so `make ministack` gives it an environment of its own.
PROGRAM = Path(sys.prefix, "ministack", "bin", "ministack")
KEYS = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy", "region_name": "us-east-1"}
ARN = "arn:aws:{}::000000000000:{}"


class MiniStack:
    secrets = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy"}
    bucket = "murphy"

    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        # Without these it listens on every interface, and removes containers through any Docker socket.
        contained = {"BIND_HOST": "127.0.0.1", "GATEWAY_PORT": str(port), "SFTP_ENABLED": "0", "IOT_MTLS_ENABLED": "0"}
        environment = os.environ | contained | {"DOCKER_HOST": "unix:///nonexistent.sock"}
        self._process = subprocess.Popen([PROGRAM], env=environment)
        try:
            self._wait(port)
            self._create()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait(60)

    @property
    def config(self):
        ids = {"id": self.base, "data_source": self.source, "bucket": self.bucket}
        return {"safety": {"knowledge_base": ids | {"region": "us-east-1", "endpoint_url": self.url}}}

    def client(self, service):
        return boto3.client(service, endpoint_url=self.url, **KEYS)

    def files(self):
        s3 = self.client("s3")
        listed = s3.list_objects_v2(Bucket=self.bucket).get("Contents", [])
        return [s3.get_object(Bucket=self.bucket, Key=each["Key"])["Body"].read().decode() for each in listed]

    def _wait(self, port):
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.1)
        raise AssertionError("ministack did not start")

    def _create(self):
        self.client("s3").create_bucket(Bucket=self.bucket)
        agent = self.client("bedrock-agent")
        embedding = {"embeddingModelArn": "arn:aws:bedrock:us-east-1::foundation-model/amazon.titan-embed-text-v2:0"}
        self.base = agent.create_knowledge_base(
            name="murphy",
            roleArn=ARN.format("iam", "role/murphy"),
            knowledgeBaseConfiguration={"type": "VECTOR", "vectorKnowledgeBaseConfiguration": embedding},
        )["knowledgeBase"]["knowledgeBaseId"]
        self.source = agent.create_data_source(
            knowledgeBaseId=self.base,
            name="flagged",
            dataSourceConfiguration={"type": "S3", "s3Configuration": {"bucketArn": f"arn:aws:s3:::{self.bucket}"}},
        )["dataSource"]["dataSourceId"]


class FakeManagedBase(FakeServer):
    """Retrieve on a managed knowledge base, which ministack does not play. It holds one document."""

    secrets = MiniStack.secrets
    denied = False

    def __init__(self, name):
        super().__init__()
        self.found = {"content": {"text": "."}, "location": {"type": "S3", "s3Location": {"uri": f"s3://b/{name}.txt"}}}
        self.searches = []

    @property
    def config(self):
        base = {"id": "AAAAAAAAAA", "data_source": "BBBBBBBBBB", "bucket": "b", "region": "us-east-1"}
        return {"safety": {"knowledge_base": base | {"endpoint_url": self.url}}}

    async def handle(self, request):
        [search] = (await request.json())["retrievalConfiguration"]
        self.searches.append(search)
        if self.denied:
            return _error(403, "AccessDeniedException", "User is not authorized to perform: bedrock:Retrieve")
        if search == "vectorSearchConfiguration":
            return _error(400, "ValidationException", f"{search} is not supported for managed knowledge bases.")
        return web.json_response({"retrievalResults": [self.found | {"score": 0.9}]})


def _error(status, kind, message):
    return web.json_response({"message": message}, status=status, headers={"x-amzn-ErrorType": kind})
