import pytest

from review.learning import floor
from tests.support.handbook import QUESTION


def reviews(confidence, approved, rejected=0):
    return [(confidence, "approved")] * approved + [(confidence, "rejected")] * rejected


@pytest.mark.parametrize(
    ("record", "proposed"),
    [
        (reviews(0.92, 30) + reviews(0.77, 9, 1) + reviews(0.66, 4, 6), 0.7),
        (reviews(0.92, 12), None),
        (reviews(0.92, 30, 10), None),
        # Sure drafts say nothing about doubtful ones, whether those were never seen or went badly.
        (reviews(0.97, 200), 0.9),
        (reviews(0.97, 200) + reviews(0.62, 2, 8), 0.9),
    ],
)
def test_the_floor_is_the_lowest_that_the_record_bears_out(record, proposed):
    assert floor.propose(record).floor == proposed


def test_the_autonomy_page_proposes_a_floor_once_enough_drafts_are_reviewed(murph, ann, monkeypatch):
    murph.cover()
    murph.decide(murph.review(murph.ask(QUESTION)))

    assert "Review 29 more" in ann.get("/admin/review/decision/")

    for name, value in {"FEWEST_REVIEWS": 1, "FEWEST_AT_THE_EDGE": 1, "WANTED_AT_LEAST": 0}.items():
        monkeypatch.setattr(floor, name, value)
    proposed = floor.from_the_record(by_model=False).floor

    assert f"Your reviews support a floor of {proposed:.0%}" in ann.get("/admin/review/decision/")
    assert floor.from_the_record(by_model=True).reviews == 0
