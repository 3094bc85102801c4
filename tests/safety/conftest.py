from uuid import uuid4

import pytest


@pytest.fixture
def screen(murph):
    """Screens a message through the API, each in a new conversation unless one is named."""

    def screen(text, user="sam", session=None, token=None, **fields):
        header = {"X-Session-Id": session or str(uuid4())}
        return murph.ok("POST", "/safety/screen", {"user": user, "text": text, **fields}, token=token, **header)

    return screen


@pytest.fixture
def activate(murph):
    def activate(*tokens, **fields):
        pattern = murph.ok("POST", "/safety/patterns", {"tokens": tokens, "category": "HARMFUL", **fields})
        return murph.ok("POST", f"/safety/patterns/{pattern['id']}/approve")["id"]

    return activate


@pytest.fixture
def rate(model):
    """Has the model give its next messages these harm scores, or whole classifications."""
    from tests.fakes.anthropic import classification

    def rate(*scores):
        for score in scores:
            if isinstance(score, float):
                score = classification(intent="HARMFUL" if score >= 0.6 else "VALID", harm_score=score)
            model.script["Classification"].append(score)

    return rate
