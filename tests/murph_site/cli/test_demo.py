from murph_site.cli import demo
from murph_site.cli.demo_questions import questions_about_index

TEXT = "Slice it thinly, and leave it in the brine overnight."


def test_a_handbook_is_asked_what_people_ask_and_not_in_its_own_words(murph):
    murph.write(
        "leave.md", "# Annual leave\n\nEveryone has 25 days of paid vacation per year, besides public holidays."
    )
    murph.sync()

    asked = questions_about_index("handbook")

    assert "how many days off do i get a year?" in asked
    assert "how do i get a refund" not in asked


def test_a_folder_on_another_subject_is_asked_about_its_headings_and_not_its_boilerplate(murph):
    for file in list(murph.folder.rglob("*.md")):
        file.unlink()
    for food in ("beet", "radish"):
        murph.write(f"{food}.md", f"# {food}\n\n## Synopsis\n\n{TEXT}\n\n## Pickling {food} quickly\n\n{TEXT}")
    murph.sync()

    assert questions_about_index("handbook")[:2] == [f"{food}: Pickling {food} quickly?" for food in ("beet", "radish")]


def test_a_held_draft_is_shown_with_the_pages_that_its_asker_gets(murph, capsys):
    murph.cover(profile="grounded")

    demo.show(murph.ask("Who can download build logs?"))

    assert "ci/logs.md" in capsys.readouterr().out.partition("These pages may help:")[2]
