from django import forms
from django.contrib import admin

from coverage.models import Profile
from coverage.policy.topics import BUILT_IN
from integrations.admin.base import AuditedAdmin, ListField, Menu

TOPICS = f"Separate with commas. Built in: {', '.join(BUILT_IN)}. Anything else is a phrase to look for."


class ProfileForm(forms.ModelForm[Profile]):
    blocked_topics = ListField(required=False, help_text=f"Murph abstains on these. {TOPICS}")
    queued_topics = ListField(required=False, help_text="A person reviews replies on these.")


@admin.register(Profile)
class ProfileAdmin(AuditedAdmin):
    menu = Menu("Set up", "Policy profiles", "policy", 20)
    form = ProfileForm
    list_display = ["name", "mode", "description"]
