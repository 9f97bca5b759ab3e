"""The `filter` parameter: `,` is AND, `|` is OR and `!` is NOT."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from gleanery.sandbox.documents import decode, dig
from gleanery.sandbox.openalex import boolean, errors, facets
from gleanery.sandbox.openalex.catalogue import Catalogue, Work, bare_doi
from gleanery.sandbox.openalex.facets import bare_id

_MAX_VALUES = 100
_CLAUSE = re.compile(r'(?:"[^"]*(?:"|$)|[^,"])+')  # a comma inside quotes is text, even if they never close
_SYNONYMS = {
    "openalex": "ids.openalex",
    "openalex_id": "ids.openalex",
    "cites": "referenced_works",
    "pmid": "ids.pmid",
    "author.id": "authorships.author.id",
    "author.orcid": "authorships.author.orcid",
    "institutions.id": "authorships.institutions.id",
    "institutions.ror": "authorships.institutions.ror",
}
_SEARCHED = {"title": ["title"], "abstract": ["abstract"], "title_and_abstract": ["title", "abstract"]}
_FLAGS = {
    "is_oa": "open_access.is_oa",
    "open_access.is_oa": "open_access.is_oa",
    "is_retracted": "is_retracted",
}
_INDEXED: dict[str, Callable[[str], str]] = {
    "doi": bare_doi,
    "primary_location.source.id": bare_id,
    "primary_location.source.issn": str.upper,
}


@dataclass(frozen=True)
class Clause:
    name: str
    values: list[str]
    negated: bool


def parse(text: str) -> list[Clause]:
    clauses = []
    for clause in _CLAUSE.findall(text):
        name, _, value = clause.partition(":")
        if not value:
            raise errors.invalid(f"Invalid query parameter in {clause}.")
        if re.fullmatch(r"(from_|to_)?(created|updated)_date", name):
            raise errors.refusal(429, "Plan upgrade required", f"The {name} filter needs a paid plan.")
        negated, value = value.startswith("!"), value.removeprefix("!")
        is_quoted = re.fullmatch(r'".*"', value) and ".search" not in name
        values = (value[1:-1] if is_quoted else value).split("|")
        if any(one.startswith("!") for one in values[1:]):
            raise errors.invalid("The ! operator can only be used at the beginning of an OR query.")
        if len(values) > _MAX_VALUES:
            raise errors.invalid(f"Maximum number of values exceeded for {name}: at most {_MAX_VALUES}.")
        clauses.append(Clause(_SYNONYMS.get(name, name), values, negated))
    return clauses


def matching(catalogue: Catalogue, clauses: list[Clause], corpus: str, follow_merges: bool) -> list[Work]:
    chosen: set[Work] | None = None
    tests: list[tuple[Callable[[Work], bool], bool]] = []
    for clause in clauses:
        found = _looked_up(catalogue, clause, follow_merges)
        if found is None or clause.negated:
            tests.append((_test(catalogue, clause) if found is None else found.__contains__, clause.negated))
        else:
            chosen = found if chosen is None else chosen & found
    works: Iterable[Work] = catalogue.works.values() if chosen is None else chosen
    if corpus != "all":
        tests.append((attrgetter("is_xpac"), corpus == "core"))
    for test, negated in tests:
        works = [work for work in works if test(work) != negated]
    return sorted(works, key=attrgetter("order"))


def _looked_up(catalogue: Catalogue, clause: Clause, follow_merges: bool) -> set[Work] | None:
    if clause.name in _INDEXED:
        return set(catalogue.having(map(_INDEXED[clause.name], clause.values)))
    if clause.name != "ids.openalex":
        return None
    ids = map(bare_id, clause.values)
    return set(filter(None, map(catalogue.works.get, map(catalogue.survivor, ids) if follow_merges else ids)))


def _test(catalogue: Catalogue, clause: Clause) -> Callable[[Work], bool]:
    if clause.name in facets.PATHS:
        wanted = {catalogue.survivor(_id(clause.name, value)) for value in clause.values}
        return lambda work: not wanted.isdisjoint(work.facet(clause.name))
    if (search := re.fullmatch(r"(\w+)\.search(\.exact)?", clause.name)) and search[1] in _SEARCHED:
        return _search(_SEARCHED[search[1]], clause.values, exact=bool(search[2]))
    if clause.name in _FLAGS:
        if (flag := clause.values[0].lower()) not in ("true", "false"):
            raise errors.invalid(f"Value for {clause.name} must be true, false, null, or !null.")
        path = _FLAGS[clause.name].split(".")
        return lambda work: (dig(decode(work.whole()), *path) is True) == (flag == "true")
    match clause.name:
        case "doi_starts_with":
            return _doi_start(clause.values)
        case "has_doi":
            return lambda work: (work.doi is not None) == (clause.values[0].lower() == "true")
        case "type":
            return lambda work: work.type in clause.values
        case "publication_year" if clause.values == ["null"]:
            return lambda work: work.year is None
        case "publication_year":
            spans = [_years(value) for value in clause.values]
            return lambda work: work.year is not None and any(work.year in span for span in spans)
        case "from_publication_date":
            return lambda work: work.date is not None and work.date >= clause.values[0]
        case "to_publication_date":
            return lambda work: work.date is not None and work.date <= clause.values[0]
    raise errors.invalid(f"{clause.name} is not a valid field.")


def _id(name: str, value: str) -> str:
    is_openalex_id = name.endswith((".id", "lineage", "referenced_works")) and not re.search(
        "field|domain", name
    )
    if is_openalex_id and not re.fullmatch(r"[A-Z]\d+", bare_id(value)):
        raise errors.invalid(f"'{value}' is not a valid OpenAlex ID.")
    return bare_id(value)


def _search(fields: list[str], searches: list[str], exact: bool) -> Callable[[Work], bool]:
    tests = [boolean.parse(text, exact) for text in searches]

    def matches(work: Work) -> bool:
        text = "".join(boolean.words(part, exact) for field in fields for part in work.facet(field))
        return any(test(text) for test in tests)

    return matches


def _doi_start(starts: list[str]) -> Callable[[Work], bool]:
    if len(starts) > 1:  # OpenAlex compares values joined by | with the whole DOI, so none matches
        return lambda work: False
    if "https://doi.org" in starts[0] or len(starts[0]) < 3:
        raise errors.invalid("Enter DOI in short format such as 10.12")
    return lambda work: (work.doi or "").startswith(starts[0])


def _years(value: str) -> range:
    if value.isdecimal():
        return range(int(value), int(value) + 1)
    if match := re.fullmatch(r"([<>])(\d+)", value):
        return range(int(match[2])) if match[1] == "<" else range(int(match[2]) + 1, 10_000)
    if match := re.fullmatch(r"(\d*)-(\d*)", value):
        return range(int(match[1] or 0), int(match[2] or 9999) + 1)
    raise errors.invalid("Value for param publication_year must be a number.")
