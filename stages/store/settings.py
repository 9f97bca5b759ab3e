"""gleanery.toml, and the secrets that stay out of it."""

import io
import os
import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct, structs

from stages.model.errors import SettingsError
from stages.store.tomlfile import TomlFile
from stages.store.userfiles import read_text

SETTINGS_FILE = "gleanery.toml"
DEFAULT_LISTS = {"journals": "journals.csv", "books": "books.txt", "dois": "reading.bib"}

# A description finishes the sentence "`key` must be ...". Upper bounds also keep out inf.
Count = Annotated[int, Meta(ge=0, le=10**9, description="a whole number, 0 or more, without quotes")]
Amount = Annotated[float, Meta(ge=0, le=1e6, description="a number from 0 to 1000000, without quotes")]
Positive = Annotated[float, Meta(gt=0, le=1e6, description="a number above 0, up to 1000000, without quotes")]
Attempts = Annotated[int, Meta(ge=1, le=100, description="a whole number from 1 to 100, without quotes")]
Year = Annotated[int, Meta(ge=1000, le=2200, description="a year from 1000 to 2200, without quotes")]
Email = Annotated[
    str, Meta(pattern=r"^[!-~]+@[!-~]+\Z", description='an ASCII address like "me@example.org"')
]
Size = Annotated[int, Meta(ge=1, le=10**9, description="a whole number, 1 or more, without quotes")]
Folder = Annotated[
    str, Meta(pattern=r"^[^\x00]+\Z", description='a folder in quotes, like "/mnt/disk/archive"')
]
Url = Annotated[str, Meta(description='an address in quotes, like "https://api.example.org"')]
Files = Annotated[tuple[str, ...], Meta(description='a file name or a list of them, like ["a.csv", "b.csv"]')]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Http(_Table, frozen=True, kw_only=True):
    attempts: Attempts = 5
    backoff_seconds: Amount = 1.0
    timeout_seconds: Positive = 60.0


class Service(_Table, frozen=True, kw_only=True):
    enabled: bool = True
    base_url: Url  # never ends in a slash
    requests_per_second: Positive | None = None  # None: the service's own limit

    def __post_init__(self) -> None:
        structs.force_setattr(self, "base_url", self.base_url.strip().rstrip("/"))


class Crossref(Service, frozen=True, kw_only=True):
    base_url: Url = "https://api.crossref.org"


class OpenAlex(Service, frozen=True, kw_only=True):
    base_url: Url = "https://api.openalex.org"
    daily_budget_usd: Amount | None = None  # None: the free allowance
    max_searches: Count = 20
    refresh_days: Count = 180


class OpenLibrary(Service, frozen=True, kw_only=True):
    base_url: Url = "https://openlibrary.org"


class Cited(_Table, frozen=True, kw_only=True):
    fetch_top: Count = 100


class Settings(_Table, frozen=True, kw_only=True):
    email: Email | None = None
    journals: Files | None = None  # None: the default file, if it exists
    books: Files | None = None
    dois: Files | None = None
    from_year: Year | None = None
    max_hours: Positive = 6.0
    archive_dir: Folder = "cache/archive"
    archive_after_days: Count = 30
    archive_after_files: Size = 100_000
    http: Http = Http()
    crossref: Crossref = Crossref()
    openalex: OpenAlex = OpenAlex()
    openlibrary: OpenLibrary = OpenLibrary()
    cited: Cited = Cited()

    def is_enabled(self, source: str) -> bool:
        service = getattr(self, source, None)
        return isinstance(service, Service) and service.enabled


def read_settings(root: Path) -> Settings:
    path = root / SETTINGS_FILE
    if not os.path.lexists(path):  # a broken link is an error, not "no settings"
        return Settings()
    file = TomlFile(SETTINGS_FILE, read_text(path, SETTINGS_FILE))
    values = {
        key: [value] if key in DEFAULT_LISTS and isinstance(value, str) else value
        for key, value in file.values.items()
    }
    settings = file.convert(values, Settings)
    for key, value in structs.asdict(settings).items():
        if isinstance(value, Service) and not _is_base_url(value.base_url):
            raise file.error(
                (key, "base_url"), "must be an http:// or https:// address, with no ? or password."
            )
        for name in value if key in DEFAULT_LISTS and value else ():
            if not os.path.isfile(root / name):  # noqa: PTH113 - Path.is_file raises for some names
                raise file.error(
                    (key,), f"names {name!r}, which is not a file. Paths start at the workspace."
                )
    return settings


def list_files(root: Path, settings: Settings, kind: str) -> tuple[str, ...]:
    """The names of the `journals`, `books` or `dois` lists, relative to the workspace."""
    named: tuple[str, ...] | None = getattr(settings, kind)
    if named is not None:
        return tuple(dict.fromkeys(named))
    return (DEFAULT_LISTS[kind],) if os.path.lexists(root / DEFAULT_LISTS[kind]) else ()


def read_secret(root: Path, name: str) -> str | None:
    """From the environment, or else the workspace's .env, since cron has no environment."""
    value, place = os.environ.get(name, "").strip(), "the environment"
    if not value and (root / ".env").is_file():
        from dotenv import dotenv_values

        values = dotenv_values(stream=io.StringIO(read_text(root / ".env", ".env")), interpolate=False)
        value, place = (values.get(name) or "").strip(), ".env"
    if not re.fullmatch(r"[ -~]*", value):
        raise SettingsError(
            f"{name} in {place} holds a line break or a character outside ASCII, "
            "so it cannot be sent. Paste it again, without curly quotes."
        )
    return value or None


def _is_base_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        reachable = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return reachable and url.username is None and text.isprintable() and not re.search(r"[ ?#]", text)
