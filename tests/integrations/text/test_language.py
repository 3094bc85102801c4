import pytest

from integrations.text.language import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("¿Dónde puedo aparcar la bicicleta?", "es"),
        ("wie lange werden die Logs aufbewahrt", "de"),
        ("休暇は何日ありますか", "ja"),
        ("pourquoi ça ne marche pas ?\n```\nError: the file could not be found in any of the folders\n```", "fr"),
        ("where can i leave my bike", "en"),
    ],
)
def test_the_language_is_that_of_the_prose(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text", ["", "wifi?", "ETA?", "remind me 9am", "sudo apt install foo", "🎉", "a\ud800 b c d e"]
)
def test_what_says_too_little_counts_as_english(text):
    assert language_of(text) == "en"
