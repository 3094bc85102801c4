"""Runs the `murph` command inside the test's process."""

import json

from typer.testing import CliRunner

from integrations.errors import MurphError


def run(*words, typed=None):
    """As in `main`, a MurphError becomes a message and status 1. Any other exception fails the test."""
    from murph_site.cli import app

    done = CliRunner().invoke(app, [str(word) for word in words], input=typed)
    if done.exception and not isinstance(done.exception, MurphError | SystemExit):
        raise done.exception
    done.error = str(done.exception) if isinstance(done.exception, MurphError) else done.stderr
    return done


def ok(*words, typed=None):
    done = run(*words, typed=typed)
    assert done.exit_code == 0, done.error + done.stdout
    return done.stdout


def data(*words):
    return json.loads(ok(*words, "--json"))


def refusal(*words, typed=None):
    done = run(*words, typed=typed)
    assert done.exit_code != 0, done.stdout
    return done.error
