import pytest

from integrations.text.pointing import points_above


@pytest.mark.parametrize(
    "text",
    [
        "can you pick this up?",
        "^ what do you think?",
        "Kannst du das beantworten?",
        "¿Puedes responder a esto?",
        "これに答えてもらえますか\uff1f",
        "上の質問に回答してください。",
        "こちら、ご対応お願いします",
        "この件、わかりますか?",
    ],
)
def test_a_message_may_only_point_at_the_one_above(text):
    assert points_above(text)


@pytest.mark.parametrize(
    "text", ["What is this?", "これは何ですか", "この経費の上限を教えてください", "はい", "ありがとうございます"]
)
def test_a_message_with_words_of_its_own_does_not(text):
    assert not points_above(text)
