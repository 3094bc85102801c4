import pytest
from django import forms
from django.template import Context, Template

from integrations.admin.names import ChannelsField, PersonField, WorkspaceField
from integrations.channels import names
from integrations.channels.names import Kind

HERE, THERE = "slack:T1", "slack:T2"


class Picking(forms.Form):
    workspace = WorkspaceField()
    contact = PersonField(max_length=200, required=False)
    channels = ChannelsField(required=False)


@pytest.fixture(autouse=True)
def known(murph):
    names.remember(HERE, Kind.WORKSPACE, {HERE: ["Example"]})
    names.remember(HERE, Kind.CHANNEL, {"C1": ["help"], "C2": ["ops"]})
    people = {"U1": ["Zoë Sample", "zoe"], "U2": ["Sam"], "U3": ["Sam"], "U4": ["U99"], "U5": ["Kim (EU)"]}
    names.remember(HERE, Kind.PERSON, people)
    names.remember(THERE, Kind.PERSON, {"U7": ["Robin"]})


@pytest.mark.parametrize(
    ("typed", "key"),
    [("zoe sample", "U1"), ("@zoe", "U1"), ("Sam (U3)", "U3"), ("U2", "U2"), ("U99", "U99"), ("Kim (EU)", "U5")],
)
def test_person_is_picked_by_name_or_id(typed, key):
    form = Picking({"workspace": "Example", "contact": typed, "channels": "#Help, ops (C2), C9"})

    assert form.is_valid(), form.errors
    assert form.cleaned_data == {"workspace": HERE, "contact": key, "channels": ["C1", "C2", "C9"]}


@pytest.mark.parametrize(
    ("typed", "advice"), [("Sam", "Sam (U2) or Sam (U3)"), ("Zoe Sampel", "Zoë Sample"), ("Robin", "no person called")]
)
def test_name_that_is_shared_or_unknown_here_is_refused(typed, advice):
    assert advice in Picking({"workspace": HERE, "contact": typed}).errors["contact"][0]


def test_form_shows_stored_ids_by_name():
    page = str(Picking(initial={"workspace": HERE, "contact": "U1", "channels": ["C1", "C9"]}))

    assert 'value="help (C1), C9"' in page
    assert 'name="contact" value="Zoë Sample (U1)"' in page


def test_name_stays_text_in_pages():
    names.remember(HERE, Kind.PERSON, {"U6": ['<b>"Eve"\n\u202eadmin']})
    template = Template("{% load names %}{{ 'U6'|person_in:at }} {{ 'U0'|person_in:at }}")

    assert template.render(Context({"at": HERE})) == "&lt;b&gt;&quot;Eve&quot; admin U0"
    assert "<b>" not in str(Picking())


def test_erased_name_is_not_learned_again():
    names.forget(HERE, "U1")
    names.remember(HERE, Kind.PERSON, {"U1": ["Zoë Sample"]})

    assert names.person(HERE, "U1") == "U1"


def test_a_name_is_not_taken_for_an_id_where_nobody_is_known_yet():
    form = Picking({"workspace": "discord:1", "contact": "Robin"})

    assert "knows no person called 'Robin'" in form.errors["contact"][0]
