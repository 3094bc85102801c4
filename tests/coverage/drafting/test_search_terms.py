"""What is searched for, out of all that a message holds."""

import pytest

from coverage.gathering.search_terms import searched_for
from coverage.policy.intents import asks_about_now

ASKED = "What does this mean?"
PYTHON = 'Traceback (most recent call last):\n  File "/srv/a.py", line 3, in run\n    upload(error)\n    ^^^^^^\n'
JAVA = "\tat com.acme.Job.run(Job.java:41)\n" * 4
NODE = "    at Socket.emit (node:events:517:28)\n" * 4
LOG = "2027-01-02T09:00:00Z INFO polling status=200\n" * 5


@pytest.mark.parametrize("fence", ["", "```"])
@pytest.mark.parametrize(
    ("paste", "gist"),
    [
        (f"{PYTHON}UploadError: E4107", "UploadError: E4107"),
        (f"{PYTHON}acme.QuotaExceeded: E5220", "acme.QuotaExceeded: E5220"),
        (f"Error: failed\n{NODE}    at get (/a.js:1:2) {{\n  code: 'E6301'", "Error: failed\ncode: 'E6301'"),
        (
            f"java.lang.RuntimeException: job\n{JAVA}Caused by: IOException: E5220\n{JAVA}\t... 9 more",
            "IOException: E5220",
        ),
        (f"Error: connect ECONNREFUSED\n{NODE}", "Error: connect ECONNREFUSED"),
        (f"{LOG}2027-01-02 09:00:01,120 [ERROR] E6301 on delivery\n{LOG}", "E6301 on delivery"),
    ],
    ids=["python", "not named an error", "node with a code", "java", "node", "log"],
)
def test_the_question_is_found_on_either_side_of_a_paste(paste, gist, fence):
    paste = f"{fence}{paste.strip()}{fence}"

    assert searched_for(f"{ASKED}\n{paste}") == searched_for(f"{paste}\n{ASKED}") == f"{ASKED}\n{gist}"


@pytest.mark.parametrize(
    ("written", "searched"),
    [
        (f"How long are build logs kept?\n```{LOG}```", "How long are build logs kept?"),
        ("What does ```kubectl drain``` do?", "What does \n do?\nkubectl drain"),
        ("can you answer this?\n\n> Where do visitors park?", "Where do visitors park?"),
        ("Where do visitors park?\n\nsee title", "Where do visitors park?"),
        ("*From*\n@Kim Sample\n*What do you need?*\nWhere do visitors park?", "Where do visitors park?"),
        ("[worker 1] compiled in 3ms\n" * 9 + "Where do visitors park?", "Where do visitors park?"),
        ("sounds like this is one for you, mind having a go?\n> Where do visitors park?", "Where do visitors park?"),
        (":wave::skin-tone-3: Where do :sparkles: visitors park? :+1:", "Where do visitors park?"),
        (
            "\U0001f469\u200d\U0001f4bb Where do visitors park?\u2764\ufe0f\U0001f64f\U0001f3fd",
            "Where do visitors park?",
        ),
    ],
)
def test_only_what_asks_is_searched_for(written, searched):
    assert searched_for(written) == searched


@pytest.mark.parametrize(
    "written",
    [
        "Who owns arn:aws:s3:::logs at 10:30:45?",
        "Is `:latest:` a tag, or std::vector::at?",
        "What does :eyes: mean on a pull request?",
        "ERROR 500 on checkout, who do I tell?",
        "*VPN on Linux*\nHow do I set it up?",
        "Who are you?",
        "Is this the order?" + "\n1. Drain node 1" * 9,
    ],
)
def test_what_only_looks_like_noise_stays(written):
    assert searched_for(written) == written


def test_a_log_does_not_make_a_question_one_about_now():
    assert asks_about_now(f"What is the status of the build?\n{LOG}")
    assert not asks_about_now(f"How long are build logs kept?\n{LOG}")
