from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "murph_site"
    verbose_name = "Murph"

    def ready(self) -> None:
        import_module("murph_site.celery")
