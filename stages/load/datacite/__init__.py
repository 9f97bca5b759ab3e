"""A DataCite DOI as a Record."""

import re
from collections.abc import Mapping

import msgspec

from stages.load.crossref.references import references
from stages.load.crossref.shape import Reference
from stages.load.datacite.shape import Container, Document, Funding, Named, Person, Types, Work
from stages.load.reading import Funder, Licence, as_json, checked, decode
from stages.model.dates import from_parts
from stages.model.identifiers import parse_doi, parse_orcid
from stages.model.names import Name, split_name
from stages.model.record import Affiliation, Contributor, Record, RejectedError, Relation
from stages.model.text import clean, clean_abstract, with_subtitle

_DECODER = msgspec.json.Decoder(Document)
_ROR = re.compile(r"ror\.org/(0[0-9a-z]{8})$")
# Crossref has no word for the rest, such as Software and Text, which are `other`.
_TYPES = {
    "Book": "book",
    "BookChapter": "book-chapter",
    "ConferencePaper": "proceedings-article",
    "ConferenceProceeding": "proceedings",
    "DataPaper": "journal-article",
    "Dataset": "dataset",
    "Dissertation": "dissertation",
    "Journal": "journal",
    "JournalArticle": "journal-article",
    "PeerReview": "peer-review",
    "Preprint": "posted-content",
    "Report": "report",
    "Standard": "standard",
}
_CITING = ("References", "Cites")
# Other relations are Crossref's once hyphenated. A preprint names its article by `IsVersionOf`.
_RELATIONS = {"IsNewVersionOf": "IsVersionOf", "IsPreviousVersionOf": "HasVersion"}
_ROLES = {"Editor": "editor", "Translator": "translator"}


def read(body: bytes, related: Mapping[str, bytes] | None = None) -> Record:
    notes: list[str] = []
    work = decode(_DECODER, body, notes).data.attributes
    if not (doi := parse_doi(work.doi)):
        raise RejectedError(f"{work.doi[:80]!r} is not a DOI")
    container, links = work.container or Container(), _links(work)
    cited = [Reference(doi=target) for kind, target in links if kind in _CITING]
    listed, cites = references(cited, doi)
    return Record(
        "datacite",
        doi,
        doi,
        type=_TYPES.get((work.types or Types()).resource_type_general or "", "other"),
        title=_title(work),
        date=_date(work, notes),
        container_title=clean(container.title),
        volume=_label(container.volume),
        issue=_label(container.issue),
        pages="-".join(filter(None, map(_label, (container.first_page, container.last_page)))) or None,
        publisher=clean(work.publisher.name if isinstance(work.publisher, Named) else work.publisher),
        language=clean(work.language),
        url=work.url.strip() if work.url and work.url.isprintable() else None,
        abstract=_abstract(work),
        contributors=_contributors(work, notes),
        subjects=tuple(dict.fromkeys(filter(None, (clean(each.subject) for each in work.subjects or ())))),
        relations=tuple(Relation(_hyphenated(kind), target) for kind, target in links if kind not in _CITING),
        cites=cites,
        references=listed,
        licences=as_json(
            [
                Licence(each.rights_uri, name=clean(each.rights))
                for each in work.rights_list or ()
                if each.rights_uri or each.rights
            ]
        ),
        funders=as_json([_funder(each) for each in work.funding_references or () if each.funder_name]),
        notes=tuple(dict.fromkeys(notes)),
    )


def _label(value: str | int | None) -> str | None:
    return None if value is None else clean(str(value))


def _title(work: Work) -> str | None:
    first = {
        each.title_type or None: text for each in reversed(work.titles or ()) if (text := clean(each.title))
    }
    subtitle = first.pop("Subtitle", None)
    return with_subtitle(first.get(None) or next(iter(first.values()), None), subtitle)


def _date(work: Work, notes: list[str]) -> str | None:
    """The year is the one to cite. The day of issue adds to it only where they agree."""
    year = from_parts((work.publication_year,))
    if work.publication_year and not year:
        notes.append(f"the impossible year {str(work.publication_year)[:40]!r} was dropped")
    stated = (str(each.date) for each in work.dates or () if each.date_type == "Issued")
    issued = (from_parts(tuple(text.partition("/")[0][:10].split("-"))) for text in stated)
    return next((date for date in issued if date and date.startswith(year or "")), year)


def _abstract(work: Work) -> str | None:
    for each in work.descriptions or ():
        text = " ".join(each.description) if isinstance(each.description, list) else each.description
        if each.description_type == "Abstract" and (abstract := clean_abstract(text)):
            return abstract
    return None


def _links(work: Work) -> list[tuple[str, str]]:
    stated = ((clean(each.relation_type), each.related_identifier) for each in work.related_identifiers or ())
    return list(
        dict.fromkeys(
            (_RELATIONS.get(kind, kind), doi)
            for kind, text in stated
            if kind and (doi := parse_doi(text or ""))
        )
    )


def _hyphenated(kind: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", kind).lower()


def _ror(text: str | None) -> str | None:
    return found[1] if (found := _ROR.search(text or "")) else None


def _funder(funding: Funding) -> Funder:
    award, identifier = _label(funding.award_number), funding.funder_identifier or ""
    return Funder(
        clean(funding.funder_name), parse_doi(identifier), [award] if award else None, _ror(identifier)
    )


def _contributors(work: Work, notes: list[str]) -> tuple[Contributor, ...]:
    people = [("author", each) for each in work.creators or ()]
    people += [
        (_ROLES.get(each.contributor_type or "", "contributor"), each) for each in work.contributors or ()
    ]
    found = []
    for role, person in people:
        if name := _name(person):
            stated = (
                each.name_identifier
                for each in person.name_identifiers or ()
                if (each.name_identifier_scheme or "").upper() == "ORCID"
            )
            orcid = next(iter(checked(stated, parse_orcid, "ORCID", notes)), None)
            found.append(Contributor(role, *name, orcid, None, _affiliations(person)))
    return tuple(found)


def _name(person: Person) -> Name | None:
    whole, family = clean(person.name), clean(person.family_name)
    if whole and person.name_type == "Organizational":
        return Name(whole, is_organisation=True)
    if family and (person.given_name or not whole):
        return Name(family, clean(person.given_name))
    return split_name(text) if (text := whole or clean(person.given_name)) else None


def _affiliations(person: Person) -> tuple[Affiliation, ...]:
    stated = (each if isinstance(each, Named) else Named(each) for each in person.affiliation or ())
    found = (Affiliation(clean(each.name) or "", _ror(each.affiliation_identifier)) for each in stated)
    return tuple(each for each in found if each.name or each.ror)
