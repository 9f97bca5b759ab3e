"""The settings in gleanery.toml."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import parse_qs, urlsplit

from msgspec import defstruct, field, structs

from gleanery.inputs.collection_settings import Collection
from gleanery.inputs.scope_settings import ScopeSettings
from gleanery.inputs.secrets import secret_name
from gleanery.inputs.setting_types import (
    Addresses,
    Amount,
    Attempts,
    Count,
    Email,
    Events,
    Files,
    Folder,
    Positive,
    Recipients,
    Size,
    Table,
    Url,
    Year,
    names_of,
)
from gleanery.inputs.tomlfile import TomlFile
from gleanery.inputs.userfiles import read_text
from gleanery.model.identifiers import parse_isbn, parse_issn
from gleanery.model.sources import Sources, is_collection, kind_of, name_of

SETTINGS_FILE = "gleanery.toml"
EVENTS = ("start", "complete", "incomplete", "failure")
DEFAULT_LISTS = {"journals": "journals.csv", "books": "books.txt", "dois": "reading.bib"}
_MOST_SEARCHES = 200


class Http(Table, frozen=True, kw_only=True):
    attempts: Attempts = 5
    backoff_seconds: Amount = 1.0
    timeout_seconds: Positive = 60.0


class Service(Table, frozen=True, kw_only=True):
    enabled: bool = True
    base_url: Url  # never ends in a slash
    requests_per_second: Positive | None = None  # None: the service's own limit

    def __post_init__(self) -> None:
        structs.force_setattr(self, "base_url", self.base_url.strip().rstrip("/"))


S = TypeVar("S", bound=Service)


class Cited(Table, frozen=True, kw_only=True):
    fetch_top: Count = 100
    search_top: Count = 25


class Enrich(Table, frozen=True, kw_only=True):
    infer: bool = True


class Notify(Table, frozen=True, kw_only=True):
    urls: Addresses = ()
    to: Recipients | None = None
    on: Events = ("failure", "incomplete")
    timeout_seconds: Positive = 30.0


class Settings(Table, frozen=True, kw_only=True):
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
    cited: Cited = Cited()
    enrich: Enrich = Enrich()
    notify: Notify = Notify()
    # The values are `Collection` tables, once `read_settings` has converted each by its kind.
    collections: dict[str, Any] = field(default_factory=dict)
    scopes: dict[str, Any] = field(default_factory=dict)  # likewise, `ScopeSettings` tables
    searches: dict[str, Any] = field(default_factory=dict)  # each is checked where it is used

    def service(self, name: str) -> Service:
        service: Service = getattr(self, name)
        return service

    def own(self, table: type[S]) -> S:
        """Return the table of the service whose settings have this class."""
        return next(value for value in structs.astuple(self) if isinstance(value, table))

    @property
    def searches_a_day(self) -> int:
        """Give the number of works to search for. A search is of no use unless its result is fetched and linked."""
        return self.cited.search_top if self.cited.fetch_top and self.enrich.infer else 0

    def is_enabled(self, source: str) -> bool:
        if is_collection(source):
            collection = self.collections.get(name_of(source))
            return collection is not None and collection.kind == kind_of(source) and collection.enabled
        return isinstance(service := getattr(self, source, None), Service) and service.enabled


@cache
def _with_a_table_for_each_service(sources: Sources) -> type[Settings]:
    tables = [(name, service.settings, service.settings()) for name, service in sources.services.items()]
    return cast(type[Settings], defstruct("Settings", tables, bases=(Settings,), kw_only=True))


def read_settings(root: Path, sources: Sources) -> Settings:
    shape = _with_a_table_for_each_service(sources)
    path = root / SETTINGS_FILE
    if not os.path.lexists(path):  # a broken link is an error, not "no settings"
        return shape()
    file = TomlFile(SETTINGS_FILE, read_text(path, SETTINGS_FILE))
    values = {
        key: [value] if key in DEFAULT_LISTS and isinstance(value, str) else value
        for key, value in file.values.items()
    }
    settings = file.convert(values, shape)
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
    if not all(
        re.match(r"\w+://(?![^/?]*:[^/?]*@)(?!.*[?&]pass(word)?=)", url) for url in settings.notify.urls
    ):
        raise file.error(
            ("notify", "urls"),
            "must be Apprise URLs without passwords. Those go in GLEANERY_NOTIFY, in .env.",
        )
    if not set(settings.notify.on) <= set(EVENTS):
        raise file.error(("notify", "on"), f"may hold only {', '.join(EVENTS)}.")
    if len(settings.searches) > _MOST_SEARCHES:
        raise file.error(("searches",), f"is over the limit of {_MOST_SEARCHES} searches. Remove some.")
    owners: dict[str, str] = {}
    for name in settings.collections:
        if (other := owners.setdefault(secret_name(name, "KEY"), name)) != name:
            raise file.error(
                ("collections", name), f"would be sent the keys of `collections.{other}`. Rename one of them."
            )
    collections = {
        name: _collection(file, name, table, sources) for name, table in settings.collections.items()
    }
    scopes = {name: _scope(file, name, table, settings) for name, table in settings.scopes.items()}
    return structs.replace(settings, collections=collections, scopes=scopes)


def _scope(file: TomlFile, name: str, table: object, settings: Settings) -> ScopeSettings:
    at = ("scopes", name)
    if not re.fullmatch(r"[\w-]+", name) or parse_issn(name) or parse_isbn(name):
        raise file.error(at, "needs a name of letters, digits, - and _, which is no ISSN or ISBN.")
    if name in settings.collections:
        raise file.error(at, f"has the name of `collections.{name}`. Rename one of them.")
    if not isinstance(table, dict):
        raise file.error(at, "must be a table. Put its keys under a heading such as [scopes.bogs].")
    return file.convert(table, ScopeSettings, at)


def _collection(file: TomlFile, name: str, table: object, sources: Sources) -> Collection:
    kinds = {name: cast(type[Collection], kind.settings) for name, kind in sources.collection_kinds.items()}
    at = ("collections", name)
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise file.error(at, "needs a name of plain letters, digits, - and _.")
    kind = table.get("kind") if isinstance(table, dict) else None
    if not isinstance(table, dict) or not isinstance(kind, str) or kind not in kinds:
        if kind is not None:
            raise file.error((*at, "kind"), f"must be one of {', '.join(kinds)}.")
        raise file.error(at, f"must be a table whose `kind` is one of {', '.join(kinds)}.")
    lists = {
        each.name
        for each in structs.fields(kinds[kind])
        if (kind_named := names_of(each.type)) and kind_named.is_list
    }
    values = {key: [one] if key in lists and isinstance(one, str) else one for key, one in table.items()}
    collection = file.convert(values, kinds[kind], at)
    if "@" in table.get("proxy", ""):
        raise file.error(
            (*at, "proxy"),
            f"must hold no login. That goes in {secret_name(name, 'PROXY_USER')} and "
            f"{secret_name(name, 'PROXY_PASSWORD')}, in .env.",
        )
    if re.match(r"(?i)https?://[^/?#]*@", table.get("known_ids", "")):
        raise file.error((*at, "known_ids"), "must hold no password. Download the file, and name the copy.")
    for key, value in structs.asdict(collection).items():
        is_address = key.endswith("_url") or (key == "proxy" and value)
        if key == "base_url" and collection.own_arguments:
            if not _is_base_url(value.replace("?", "/")) or not _is_base_url(value.partition("?")[0]):
                raise file.error((*at, key), "must be an http:// or https:// address, with no # or password.")
            for argument in parse_qs(urlsplit(value).query, keep_blank_values=True):
                if argument in collection.own_arguments:
                    raise file.error((*at, key), f"must not hold `{argument}=`, which Gleanery sends itself.")
        elif is_address and value is not None and not _is_base_url(value):
            raise file.error((*at, key), "must be an http:// or https:// address, with no ? or password.")
    return collection


def list_files(root: Path, settings: Settings, kind: str) -> tuple[str, ...]:
    """Return the names of the `journals`, `books` or `dois` lists, relative to the workspace."""
    named: tuple[str, ...] | None = getattr(settings, kind)
    if named is not None:
        return tuple(dict.fromkeys(named))
    return (DEFAULT_LISTS[kind],) if os.path.lexists(root / DEFAULT_LISTS[kind]) else ()


def is_web_address(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _is_base_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        reachable = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return reachable and url.username is None and text.isprintable() and not re.search(r"[ ?#]", text)
