import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from integrations.channels.base import Link, Outgoing
from integrations.channels.discord import rendering as discord
from integrations.channels.fitting import FENCE, fit, size
from integrations.channels.slack import mrkdwn
from integrations.channels.slack import rendering as slack

PIECES = ["<!channel>", "<@U1>", "&lt;", "&", "\n", " ", "```", "\n```\n", "> ", "- ", "**", "[a](", "<", ">", ")", "|"]
PIECES += ["https://a.example/", "\N{PARTY POPPER}", "word", "x" * 700, "&" * 700]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("# Logs\n\n**Kept** for *45* days, ~~not 30~~.", "*Logs*\n\n*Kept* for _45_ days, ~not 30~."),
        ("- one\n- two\n  - inner\n\n3. three\n4. four", "• one\n• two\n    • inner\n\n3. three\n4. four"),
        ("```sh\na **b** && c > d\n```", "```\na **b** &amp;&amp; c &gt; d\n```"),
        ("1. Run:\n   ```\n   make\n   ```\n2. Wait", "1. Run:\n```\nmake\n```\n2. Wait"),
        ("> First\n>\n> Second", "> First\n> \n> Second"),
        ("Edit __init__.py, `a<b` and my_var_name", "Edit __init__.py, `a&lt;b` and my_var_name"),
        ("See https://a.example/?x=1&y=2.", "See <https://a.example/?x=1&amp;y=2>."),
        ("<https://a.example> or [it](https://b.example)", "<https://a.example> or it (<https://b.example>)"),
        ("| Plan | Days |\n|---|---|\n| Free | 7 |", "Plan | Days\nFree | 7"),
    ],
)
def test_markdown_becomes_mrkdwn(markdown, expected):
    assert mrkdwn.from_markdown(markdown) == expected


@given(texts)
def test_slack_sections_fit_and_hold_no_markup_but_plain_addresses(text):
    blocks = slack.render(Outgoing(text, "marker"))["blocks"]

    sections = [block["text"]["text"] for block in blocks]
    assert all(0 < size(section) <= 3000 for section in sections)
    assert not re.search(r"<(?!https?://)|<[^<>]*\|[^<>]*>", "".join(sections))


@given(texts)
def test_discord_parts_fit_and_keep_the_sources_out_of_any_code_block(text):
    parts = [part["content"] for part in discord.render(Outgoing(text, "marker", (Link("Logs", "https://a.example"),)))]

    assert all(0 < size(part) <= 2000 and part.count(FENCE) % 2 == 0 for part in parts)
    assert parts[-1].endswith("[1] [Logs](<https://a.example>)")


@given(texts, st.integers(50, 2000))
def test_fitting_loses_nothing(text, limit):
    parts = fit(text, limit)

    assert all(size(part) <= limit for part in parts)
    assert re.sub(r"[`\s]", "", "".join(parts)) == re.sub(r"[`\s]", "", text)


def test_a_quote_with_empty_lines_stays_one_quote_in_discord():
    quote = "> **Keys**\n>\n> ```\n> vault login\n>\n> vault rotate\n> ```"

    [part] = discord.render(Outgoing(quote, "marker"))

    assert part["content"] == "> **Keys**\n> \n> ```\n> vault login\n> \n> vault rotate\n> ```"
