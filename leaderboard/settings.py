"""Django and Celery settings. docs/operators.md lists the environment variables."""

from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import addresses, broker, environment, mail_server, stores
from leaderboard.config.assets import ASSETS

DATA_DIR = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = environment.flag("DEADHEAT_DEBUG")
LIMITS = environment.limits()
TASK_CREATORS = environment.choice("DEADHEAT_TASK_CREATORS", "organizers", "everyone")
JOB_SECONDS = environment.number("DEADHEAT_JOB_SECONDS", 3600)
LEASE_SECONDS = environment.number("DEADHEAT_LEASE_SECONDS", 20, least=2)
# For each action: how many times one person may do it, in how many seconds.
RATE_LIMITS = {
    "upload": (environment.number("DEADHEAT_UPLOADS_PER_MINUTE", 60), 60),
    "api": (environment.number("DEADHEAT_API_CHANGES_PER_MINUTE", 300), 60),
    "review": (60, 60),  # The page that reviews an upload reads all of its files again.
    "invitation": (200, 24 * 3600),
    "message": (5, 3600),  # to a task's organizers
    "same_message": (1, 600),  # A form that is sent twice sends one email.
    "password": (10, 300),
    # This one counts all the people behind one network address together.
    "account_form": (5 * environment.number("DEADHEAT_PEOPLE_PER_ADDRESS", 200), 300),
}
BERTSCORE_MODEL = environment.text("DEADHEAT_BERTSCORE_MODEL")

_site = addresses.site()
SITE_URL = f"{_site.scheme}://{_site.netloc}" if _site else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _site:
    ALLOWED_HOSTS.append(addresses.host_name(_site))
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
_tls = SITE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _tls
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _tls
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _tls else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
PROXIES = ALLAUTH_TRUSTED_PROXY_COUNT = environment.number("DEADHEAT_PROXIES", int(_tls), least=0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None

INSTALLED_APPS = [
    "leaderboard",  # It comes first, so that its `runserver` is the one in use.
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
]
MIDDLEWARE = [
    "leaderboard.web.middleware.time_of_receipt",
    "leaderboard.web.middleware.any_host_for_health_check",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "leaderboard.web.middleware.protective_headers",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "leaderboard.web.admission.limit_bodies",
    "leaderboard.web.admission.refuse_changes_during_restore",
    "allauth.account.middleware.AccountMiddleware",
    "leaderboard.accounts.network_limits.NetworkLimits",
    "leaderboard.accounts.sent_forms.OnlyOnce",
    "leaderboard.web.middleware.Refusals",
    "leaderboard.web.deleted_meanwhile.DeletedMeanwhile",
]
ROOT_URLCONF = "leaderboard.urls"
WSGI_APPLICATION = "leaderboard.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "leaderboard.templatetags.navigation",
                "leaderboard.templatetags.text",
            ],
        },
    }
]
CSRF_FAILURE_VIEW = "leaderboard.web.views.errors.stale_form"
FORM_RENDERER = "leaderboard.web.forms.rendering.Renderer"

DATABASES = {"default": stores.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# The cache only counts attempts to sign in, which all web processes must share, even without Redis.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "leaderboard_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
STORAGES = {
    "default": stores.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "leaderboard.User"
AUTHENTICATION_BACKENDS = [
    "leaderboard.accounts.backend.FoldedNameBackend",
    # A stored session names the backend that signed it in, and holds only while that is listed.
    "allauth.account.auth_backends.AuthenticationBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[deadheat] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_USERNAME_VALIDATORS = "leaderboard.accounts.adapter.USERNAME_VALIDATORS"
ACCOUNT_ADAPTER = "leaderboard.accounts.adapter.AccountAdapter"
# allauth counts by name or mailbox ("key") and by account. NetworkLimits counts by network address.
ACCOUNT_RATE_LIMITS = {
    "login_failed": "5/5m/key",
    "reset_password": "5/m/key",
    "login": None,
    "signup": None,
    "reset_password_from_key": None,
}

_email = mail_server.django_settings()
HAS_MAIL_SERVER = bool(_email)
EMAIL_BACKEND = "leaderboard.accounts.mail_folder.FolderBackend"
EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_TIMEOUT = 10
EMAIL_STARTTLS_PORT: int | None = None  # config/smtp.py tries this port second.
globals().update(_email)
if HAS_MAIL_SERVER and not SITE_URL:
    raise ImproperlyConfigured("EMAIL_URL needs DEADHEAT_URL, the address for links in email.")
_mail_domain = addresses.host_name(_site) if _site else "localhost"
DEFAULT_FROM_EMAIL = mail_server.sender() or f"deadheat@{_mail_domain}"
ACCOUNT_EMAIL_VERIFICATION = "optional" if HAS_MAIL_SERVER else "none"

_broker = broker.read()
REDIS_URL = environment.text("REDIS_URL")
CELERY_BROKER_URL = _broker.url
CELERY_BROKER_USE_SSL = _broker.tls_options
CELERY_BROKER_TRANSPORT_OPTIONS = (
    # Without these an upload waits half a minute for a frozen Redis.
    {"socket_timeout": 2, "socket_connect_timeout": 1, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
# This is a last resort for a worker's own process. A child process is stopped at JOB_SECONDS.
CELERY_TASK_TIME_LIMIT = JOB_SECONDS + 60
# By default, Celery connects to the database anew for each job, which is slow on PostgreSQL.
CELERY_DB_REUSE_MAX = 1000
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("fast", "slow")}
CELERY_TASK_DEFAULT_QUEUE = "fast"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "leaderboard.config.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
