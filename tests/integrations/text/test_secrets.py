import pytest

from integrations.text.secrets import mask, remember

DIGITS = "0123456789"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"use xoxb-{DIGITS}-{DIGITS} here", "use [secret] here"),
        (f"ghp_{DIGITS * 3}", "[secret]"),
        ("postgres://app:swordfish@db/app", "postgres://[secret]@db/app"),
        ("The password is hunter2024.", "The password is [secret]."),
        ('DB_PASSWORD="c0rrect-horse"', 'DB_PASSWORD="[secret]"'),
        (f"Authorization: Bearer abc{DIGITS}", "Authorization: Bearer [secret]"),
        (f"id eyJ{DIGITS}.{DIGITS}.{DIGITS * 2}", "id [secret]"),
        ("-----BEGIN RSA PRIVATE KEY-----\ncut short", "[secret]"),
    ],
)
def test_a_credential_is_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "The password is required, and the token is short-lived.",
        "Set API_KEY=$MY_API_KEY_2 or token: <your-token-1>",
        "Read secret_key_from_the_environment in https://wiki.example:8443/a@b",
    ],
)
def test_talk_about_credentials_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("prefix", ["sk-", "token="])
def test_a_prefix_does_not_search_the_rest_of_a_long_text_for_its_digit(prefix):
    assert mask(f"{prefix * 1000}1").startswith(prefix * 900)


def test_murphs_own_secrets_are_masked_whatever_they_look_like():
    remember("plain looking words")

    assert mask("It is plain looking words!") == "It is [secret]!"
