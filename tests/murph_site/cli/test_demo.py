from murph_site.cli.demo import questions_about_index

TEXT = "This section has enough words to be worth asking about."


def test_a_manual_is_asked_about_its_subjects_and_not_its_boilerplate(murph):
    for tool in ("pack", "prune", "publish"):
        murph.write(f"{tool}.md", f"# {tool}\n\n## Synopsis\n\n{TEXT}\n\n## Running {tool} offline\n\n{TEXT}")
    murph.sync()

    assert questions_about_index()[:3] == [f"{tool}: Running {tool} offline?" for tool in ("pack", "prune", "publish")]
