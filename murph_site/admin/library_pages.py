"""Takes out the pages that libraries register. Murph has its own for people and roles; sign-in is in config.yaml."""

from allauth.account.admin import EmailAddress
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.admin import Group, User  # type: ignore[attr-defined]

# Importing the models through their admin modules has registered them by now.
admin.site.unregister([User, Group, EmailAddress, SocialAccount, SocialApp, SocialToken])
