from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from coverage.connections import ingress
from murph_site.api import metrics
from murph_site.api.root import api
from murph_site.monitoring import health

admin.autodiscover()

handler403 = "murph_site.web.refusals.forbidden"
handler404 = "murph_site.web.refusals.not_found"

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("healthz", health.healthz),
    path("metrics", metrics.view),
    path("api/v1/", api.urls),
    path("admin/sign-in/", include("murph_site.access.sign_in")),
    path("admin/setup/", include("murph_site.setup.pages")),
    path("admin/erase/", include("murph_site.privacy.pages")),
    # In place of Django's list of each app's models.
    re_path(rf"^admin/(?P<app>auth|{'|'.join(settings.MURPH_APPS)})/$", RedirectView.as_view(url="/admin/")),
    path("admin/", admin.site.urls),
    path("<slug:name>/events", ingress.events),
]
