"""Django's settings, derived from the home and two variables. Operators edit `config.yaml`, not this."""

import os
from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext

from integrations.errors import MurphError
from integrations.host import config, home
from murph_site import APPS_FOLDER

django_stubs_ext.monkeypatch()

HOME = home.create()
REDIS_URL = os.environ.get("REDIS_URL", "")
PUBLIC_URL = ""
with suppress(MurphError):  # The command reports a broken file; `doctor` must still start.
    PUBLIC_URL = config.load().public_url or ""
_public = urlsplit(PUBLIC_URL)

SECRET_KEY = home.secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "murph_site.web.refusals.expired_form"
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# HSTS for subdomains and for the preload list binds hosts that are not Murph's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        # Unfold's Alpine.js evaluates its own attributes.
        "script-src": ["'self'", "'unsafe-eval'"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "murph_site.web.refusals.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
SOCIALACCOUNT_ADAPTER = "murph_site.access.sign_in.Adapter"
SOCIALACCOUNT_LOGIN_ON_GET = True

MURPH_APPS = ["murph_site", "review", "coverage", "safety", "integrations"]
INSTALLED_APPS = [
    *MURPH_APPS,
    "unfold.apps.BasicAppConfig",
    "murph_site.apps.LazyAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "ninja",
    "axes",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]
MIDDLEWARE = [
    "murph_site.web.proxy.assume_tls",
    "murph_site.api.errors.as_json",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "murph_site.web.clock.readers_zone",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "murph_site.urls"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [APPS_FOLDER / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "murph_site.access.sign_in.button",
                "murph_site.web.navigation.current_page",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

SQLITE: dict[str, Any] = {
    "ENGINE": "integrations.db.sqlite",
    "NAME": HOME / "murph.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
}
DATABASES: dict[str, Any] = {"default": SQLITE}
if os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.config(conn_health_checks=True)
    _pool = {"min_size": 1, "max_size": 16, "timeout": 10}
    DATABASES["default"]["OPTIONS"] = {"pool": _pool, "connect_timeout": 5, **DATABASES["default"].get("OPTIONS", {})}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TIME_ZONE = "UTC"
FORMAT_MODULE_PATH = "murph_site.web.formats"
# For notes to askers. With no locale middleware, the admin and the API stay in English.
USE_I18N = True
LANGUAGES = [
    ("en", "English"),
    ("de", "German"),
    ("es", "Spanish"),
    ("fr", "French"),
    ("ja", "Japanese"),
    ("pt", "Portuguese"),
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

CELERY_APP = "murph_site.celery.app"

NINJA_PAGINATION_CLASS = "murph_site.api.paging.Paging"

UNFOLD = {
    "SITE_TITLE": "Murph",
    "SITE_HEADER": "Murph",
    "SITE_SYMBOL": "bedtime",
    "SITE_URL": None,
    "SIDEBAR": {"navigation": "murph_site.web.navigation.sidebar"},
    "DASHBOARD_CALLBACK": "murph_site.dashboard.page.fill",
    "STYLES": [f"{STATIC_URL}murph/murph.css"],
    "SCRIPTS": [f"{STATIC_URL}murph/live.js", f"{STATIC_URL}murph/forms.js"],
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": f"{STATIC_URL}murph/icon.svg"}],
    "BORDER_RADIUS": "8px",
    "COLORS": {
        "primary": {
            "50": "#f1f3ff",
            "100": "#e3e7fe",
            "200": "#cbd2fd",
            "300": "#adb7fb",
            "400": "#939ff8",
            "500": "#7580f0",
            "600": "#4f55d8",
            "700": "#4145b8",
            "800": "#363a94",
            "900": "#2f3374",
            "950": "#1d1f47",
        }
    },
}

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "integrations.jobs.live.ThreadSafeLayer"}}
if REDIS_URL:
    # The usual Redis layer drops idle sockets.
    _layer = "channels_redis.pubsub.RedisPubSubChannelLayer"
    CHANNEL_LAYERS = {"default": {"BACKEND": _layer, "CONFIG": {"hosts": [REDIS_URL], "prefix": "murph"}}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"fields": {"()": "murph_site.monitoring.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "fields"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}} | {app: {"level": "INFO"} for app in MURPH_APPS},
}
