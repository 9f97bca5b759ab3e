"""Names, sources and addresses as Web of Science spells them, without the signs at which its readers split."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from gleanery.outputs.entries import Person
from gleanery.outputs.export.details import Affiliation
from gleanery.outputs.export.kinds import one_line

ANONYMOUS = "[Anonymous]"
_LONGEST_SOURCE = 120
_DIVIDERS = re.compile(r"[\s,;\[\]]+")
_PUNCTUATION = re.compile(r"[\s!-%(-,./:-@\[-`{-~“”]+")
_WORD = re.compile(r"[^\W\d_]+")
# Where Web of Science's name is not the time zone database's.
_COUNTRIES = {
    "AE": "U Arab Emirates",
    "BA": "Bosnia & Herceg",
    "CD": "Dem Rep Congo",
    "CG": "Rep Congo",
    "CI": "Cote Ivoire",
    "CN": "Peoples R China",
    "GB": "United Kingdom",
    "KP": "North Korea",
    "KR": "South Korea",
    "US": "USA",
}
_OTHER_NAMES = {
    "UK": "GB",
    "U.K": "GB",
    "U.S.A": "US",
    "US": "US",
    "Republic of Korea": "KR",
    "The Netherlands": "NL",
}
# Addresses in the United States often end at the state. Georgia is left to be the country.
_STATE = re.compile(
    r"(?:Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Hawaii|Idaho|Illinois"
    r"|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri"
    r"|Montana|Nebraska|Nevada|New (?:Hampshire|Jersey|Mexico|York)|(?:North|South) (?:Carolina|Dakota)|Ohio"
    r"|Oklahoma|Oregon|Pennsylvania|Rhode Island|Tennessee|Texas|Utah|Vermont|(?:West )?Virginia|Washington|DC"
    r"|Wisconsin|Wyoming)(?: [0-9-]+)?"
)
_INSTITUTIONS = (re.compile(r"(?i)\buniv"), re.compile(r"(?i)\b(?:institut|hospital|college|academy|museum)"))


def undivided(text: str) -> str:
    return text if not text or text.isalnum() else _DIVIDERS.sub(" ", one_line(text)).strip()


def short_name(person: Person) -> str:
    """Write `Reed, AB`. A reference has the same without the comma."""
    words = _WORD.findall(person.given or "")
    initials = "".join(word if word.isupper() and len(word) < 4 else word[0] for word in words).upper()
    return ", ".join(filter(None, (undivided(person.family.replace(".", " ")), initials))) or ANONYMOUS


def full_name(person: Person) -> str:
    parts = (undivided(part or "") for part in (person.family, person.given, person.suffix))
    return ", ".join(filter(None, parts)) or ANONYMOUS


@lru_cache(maxsize=20_000)
def source_name(title: str | None) -> str:
    """Write a journal's or a book's title as `J9` and references give it: capitals, without punctuation."""
    words = _PUNCTUATION.sub(" ", one_line(title or "")).strip()
    return words.upper()[:_LONGEST_SOURCE].rstrip()


@cache
def _countries() -> tuple[dict[str, str], dict[str, str]]:
    """Return each country's name by its code, and its code by each of its names."""
    table = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text("utf-8").splitlines()
    names = {line[:2]: line[3:].partition(" (")[0] for line in table if not line.startswith("#")}
    spellings = [*names.items(), *_COUNTRIES.items(), *((c, name) for name, c in _OTHER_NAMES.items())]
    return names | _COUNTRIES, {name.casefold(): code for code, name in spellings}


def address(affiliation: Affiliation) -> str:
    """Write `Institution, the rest, Country.`, since readers take the first part and the last."""
    names, codes = _countries()
    parts = [part for text in re.split("[,;]", affiliation.name) if (part := undivided(text).rstrip("."))]
    country = affiliation.country
    if len(parts) > 1 and (named := codes.get(parts[-1].casefold())) and country in (None, named):
        country = named
        parts.pop()
    elif len(parts) > 1 and not country and _STATE.fullmatch(parts[-1]):
        country = "US"
    if affiliation.ror and affiliation.country:
        parts = [" ".join(parts)]  # a register's name, whose commas divide nothing
    elif main := next((part for kind in _INSTITUTIONS for part in parts if kind.search(part)), None):
        parts.insert(0, parts.pop(parts.index(main)))
    written = ", ".join(filter(None, (*parts, names.get(country or ""))))
    return written and written + "."
