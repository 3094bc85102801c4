from django.apps import AppConfig
from django.contrib.admin.apps import SimpleAdminConfig


class SiteConfig(AppConfig):
    name = "murph_site"
    verbose_name = "Murph"
    default = True


class LazyAdminConfig(SimpleAdminConfig):
    """The admin's pages load with the URLs, which most commands never need."""

    default_site = "unfold.sites.UnfoldAdminSite"
