"""The baseline: a slack-bolt bot that makes Murph's model calls, checks nothing and stores nothing.

Usage: python -m benchmarks.bare_bot PORT SLACK_URL MODEL_URL REQUESTS.json
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from anthropic import Anthropic
from slack_bolt import App, Say
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient


def main(port: str, slack_url: str, model_url: str, requests_file: str) -> None:
    requests = json.loads(Path(requests_file).read_bytes())
    model, beside = Anthropic(base_url=model_url), ThreadPoolExecutor(96)
    app = App(client=WebClient("xoxb-dummy", f"{slack_url}/api/"), listener_executor=ThreadPoolExecutor(96))

    @app.event("app_mention")
    def answer(event: dict[str, Any], say: Say) -> None:
        screening = beside.submit(model.messages.create, **requests["Classification"])
        draft = model.messages.create(**requests["Draft"])
        screening.result()
        model.messages.create(**requests["Review"])
        text = json.loads(draft.content[-1].text)["text"]
        say(text, blocks=[{"type": "section", "text": {"type": "mrkdwn", "text": text}}], thread_ts=event["ts"])

    app.event("message")(lambda: None)
    uvicorn.run(WSGIMiddleware(SlackRequestHandler(app)), port=int(port), log_level="error")


if __name__ == "__main__":
    main(*sys.argv[1:])
