"""The terms that `.sql` files share with the model, each written `@name`.

They are put into a statement's text, not bound, since views and partial indexes take no parameters.
"""

import re
from collections.abc import Iterable
from itertools import starmap

from gleanery.model.cjk import GAP
from gleanery.model.collection_record import MARKED_DELETED
from gleanery.model.identifiers import CITED_SCHEMES, FORMS, Scheme
from gleanery.model.people.ids import EVIDENCE, PLACES_A_POSITION, ROLES
from gleanery.model.record import BOOK_TYPES, PART_TYPES, PREPRINT_TYPES, RETRACTION_KINDS
from gleanery.store.abbreviations import in_full


def _list(words: Iterable[object]) -> str:
    """Write the words in a fixed order, since a partial index serves only a query that repeats its list."""
    return "(" + ", ".join(sorted(f"'{word}'" for word in words)) + ")"


def _texts(columns: str, subjects: str) -> str:
    """Write the values that a full-text index is given for the row `p`: some columns, and then its subjects."""
    joined = _spaced(f"group_concat(value, ' {GAP} ')")
    own = (_spaced(f"p.{name}") for name in columns.split())
    return ", ".join((*own, f"(select {joined} from ({subjects}))"))


def _spaced(text: str) -> str:
    """Write a call of `spaced` that ASCII text skips, since a thread must wait its turn to call Python."""
    return f"iif(length({text}) < length(cast({text} as blob)), spaced({text}), {text})"


def _record_text(column: str, own: str) -> str:
    """Write the text that the index is given for a column of the record `p`, with its original script."""
    original = f"select group_concat(value, ' {GAP} ') from json_each(p.original_script, '$.{column}')"
    return f"spaced(coalesce({own}, '') || coalesce(' {GAP} ' || ({original}), ''))"


_RECORD_TEXTS = {
    **{column: f"p.{column}" for column in ("title", "creators", "description", "contributors")},
    "subjects": f"(select group_concat(value, ' {GAP} ') from json_each(p.subjects))",
}
_OTHER_SCRIPT = (
    f"spaced((select group_concat(each.value, ' {GAP} ') from json_each(p.original_script) as field, "
    f"json_each(field.value) as each where field.key not in {_list(_RECORD_TEXTS)}))"
)
_ROLE_NUMBERS = " ".join(f"when '{role}' then {k}" for k, role in enumerate(ROLES))
_ROLE_NAMES = " ".join(f"when {k} then '{role}'" for k, role in enumerate(ROLES))
_EVIDENCE = " || ".join(f"iif(e.evidence & {1 << k}, ', {name}', '')" for k, name in enumerate(EVIDENCE))
_RETRACTING = _list(f"updates:{kind}" for kind in RETRACTION_KINDS)
_PLACE_OF_C = f"(c.position * {PLACES_A_POSITION} + case c.role {_ROLE_NUMBERS} end)"
_ROLE_OF_A = f"case a.position % {PLACES_A_POSITION} {_ROLE_NAMES} end"
_TERMS = {
    # For `load_contributors as c`, `enrich_authorships as a` and `enrich_people as e`.
    "place_of_c": _PLACE_OF_C,
    "role_of_a": _ROLE_OF_A,
    "c_is_of_a": f"c.n = a.n and c.role = {_ROLE_OF_A} and c.position = a.position / {PLACES_A_POSITION}",
    "person_of_c": "(select e.id from enrich_authorships as a cross join enrich_people as e on e.number = a.person "
    f"where a.n = c.n and a.position = {_PLACE_OF_C})",
    "evidence_of_e": f"substr({_EVIDENCE}, 3)",
    # As in the view `contributors`, a chapter without editors has its book's.
    "contributors_of_n": "(select * from load_contributors where n = :n union all select * from load_contributors "
    "where n = (select book from enrich_containers where n = :n) and role = 'editor' "
    "and not exists (select 1 from load_contributors where n = :n and role = 'editor'))",
    # A publication's own word on its retraction stands, and otherwise that of a notice. For one row, and for all.
    "p_is_retracted": "coalesce(p.is_retracted, "
    f"exists (select 1 from load_relations where target = p.id and type in {_RETRACTING}))",
    "retracted_numbers": "(select n from load_publications where is_retracted union all "
    "select w.n from load_relations as r cross join load_publications as w on w.id = r.target "
    f"where r.type in {_RETRACTING} and w.is_retracted is null)",
    # The reference list of a row of `load_details`, and the borrowed fields of `load_publications as p`, as JSON.
    "refs": in_full("short_refs"),
    "borrowed_by_p": "(select borrowed from load_borrowings where borrowing = p.borrowing)",
    "texts_of_load_publications": _texts(
        "title names abstract other_names original_title container_title",
        "select value from load_details as d, json_each(d.subjects) where d.n = p.n "
        "union all select name from load_topics cross join load_topic_names using (topic) where n = p.n",
    ),
    "texts_of_load_records": ", ".join([*starmap(_record_text, _RECORD_TEXTS.items()), _OTHER_SCRIPT]),
    "is_marked_deleted": f"(status = 'gone' and json_extract(notes, '$[0]') is '{MARKED_DELETED}')",
    # For `load_records as r` and its numbers. A chapter keeps its book's ISBN, for citations and links.
    "is_own_number": "(scheme != 'isbn' or not ("
    + " or ".join(
        f"coalesce(r.type, '') like '%{word}%'" for word in ("chapter", "book%part", "book%section")
    )
    + "))",
    "book_types": _list(BOOK_TYPES),
    "part_types": _list(PART_TYPES),
    "book_and_part_types": _list(BOOK_TYPES | PART_TYPES),
    "preprint_types": _list(PREPRINT_TYPES),
    "retracting_relations": _RETRACTING,
    "cited_schemes": _list(CITED_SCHEMES),
    **{f"cited_{scheme}": str(number) for scheme, number in CITED_SCHEMES.items()},
}
_TERM = re.compile(rf"@({'|'.join(_TERMS)})\b")
_SCHEME_TEST = re.compile(r"@is_(\w+)\(([\w.?]+)\)")
# The stages know a source by its role alone.
_SCHEMES = {**{scheme.value: scheme for scheme in Scheme}, "catalogue_key": Scheme.OPENLIBRARY}


def _scheme_test(found: re.Match[str]) -> str:
    """Write out `@is_doi(key)` or its like. The range lets an index be used, and `scheme_of` decides."""
    scheme, key = _SCHEMES[found[1]], found[2]
    form = FORMS[scheme]
    return f"({key} >= '{form.first}' and {key} < '{form.beyond}' and scheme_of({key}) is '{scheme}')"


def expand(text: str) -> str:
    """Write out the terms in SQL. Views and indexes cannot use `@is_doi`: other programs read them."""
    return _SCHEME_TEST.sub(_scheme_test, _TERM.sub(lambda found: _TERMS[found[1]], text))
