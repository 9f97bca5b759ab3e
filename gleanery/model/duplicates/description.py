"""What a publication says about itself, in the form in which two are compared."""

import re

from msgspec import Struct

from gleanery.model.record import BOOK_TYPES, PART_TYPES, PREPRINT_TYPES
from gleanery.model.references.citation import LONGEST_TITLE, letters, title_words
from gleanery.model.references.venues import number
from gleanery.model.unicode import fold

ARTICLE, BOOK, CHAPTER, DATA, PREPRINT, THESIS = "article", "book", "chapter", "data", "preprint", "thesis"
_KINDS: dict[str | None, str] = {
    **dict.fromkeys(PART_TYPES, CHAPTER),
    **dict.fromkeys(BOOK_TYPES, BOOK),
    **dict.fromkeys(("journal-article", "proceedings-article", "other", None), ARTICLE),
    **dict.fromkeys(PREPRINT_TYPES, PREPRINT),
    **dict.fromkeys(("dataset", "database", "standard"), DATA),
    "dissertation": THESIS,
}  # The other types, such as issues, figures and referees' reports, take their titles from something else.
_KEY_LETTERS = 18
_PREPRINT_SERVER = re.compile(r"rxiv|\bssrn\b|research square|preprint|working paper|discussion paper|^corr$")
_REPOSITORY = re.compile(r"repositor|eprints|^(?:doaj|figshare|hal|la referencia|pubmed|zenodo)\b")
_ABSTRACT_DOI = re.compile(r"10\.5194/(?:egusphere-[a-z]|epsc|ems)|meetingabstracts|abstract")
_ABSTRACT_PAGE = re.compile(r"([AS]\d{1,4})(?:-\1)?")
_SUPPLEMENT = re.compile(r"suppl?|abstract", re.IGNORECASE)
# What databases add to a title: `[Review] [88 refs]`, `[Russian]`, `[Erratum appears in …]`, `... N Engl J Med. 2009`.
_ADDED = re.compile(
    r"(?<=.{8})(?:\[(?:Erratum|Retraction|Republished|Reprint|published|corrected|see comment).*"
    r"|\.\.\. ?[A-Z].* \d{4}\b.*"
    r"|(?:\[(?:\d+ refs|(?![IVX]+\]|Part|Reply|Comment)[A-Za-z ,]{4,30})\][. ]*){1,4}$)"
)
# How databases title an erratum: `… (vol 360, pg 542, 2009)` and `… (Fen Studies (2009) 360 (542-544))`.
_CORRECTED = re.compile(r"(?<=.{8})\((?:vol\.? \d+, p|[^()]{3,90}\(\d{4}\) \d).*")
_UNTITLED = re.compile(
    r"untitled|notitle(?:available)?|notavailable|(?:title)?unknown|na|none|ohnetitel|sanstitre"
)
# Words that make a title that of a text about the work that it names.
_ABOUT = re.compile(
    r"(?:^|[:,] )(?:authors? |publishers? |editors? |invited )?(?:"
    r"(?P<notice>errat(?:um|a)|corrigend(?:um|a)|addendum|(?:correction|retraction|withdrawal)(?= [:,]|$)"
    r"|(?:retraction|withdrawal) not(?:ic)?e|notice retraction|expression concern)"
    r"|(?P<reply>reply|replies|rejoinder|respond|response(?= [:,]|$)|re(?= :))"
    r"|(?P<comment>comments?|commentary|discussion(?= [:,]|$))"
    r"|(?P<review>book review)|(?P<supplement>supplementa(?:l|ry)))\b|\b(?P<answer>reply)$"
)
# A title made of these words alone heads a column, and says nothing of what stands under it.
_HEADINGS = frozenset(
    word
    for words in (
        "abstract abstracts acknowledgment acknowledgments acknowledgement acknowledgements announcement",
        "announcements answer appendix author authors back bibliography board book books brief calendar chair column",
        "comment commentary comments conclusion conclusions contents contributors correction corrections",
        "correspondence corrigendum cover discussion editor editorial editorials editors errata erratum foreword",
        "front guest highlights index information introduction issue letter letters literature masthead matter",
        "meeting meetings memoriam message new news note notes notice notices obituaries obituary preface president",
        "publications received recent references reply report reports response retraction review reviewers reviews",
        "section short special subject summary table this : ,",
    )
    for word in words.split()
)
_NAME = re.compile(r"[^\W\d_]{2,}")
_NOT_NAMES = frozenset({"al", "and", "anon", "anonymous", "de", "der", "et", "jr", "la", "the", "van", "von"})
_ITEM = re.compile(r"\d{1,9}-?([a-z])\b")
_PAGE_RANGE = re.compile(r"(\d{1,9}) ?[-–]+ ?[A-Za-z]?(\d{1,9})")


class Description(Struct, array_like=True, frozen=True, gc=False):
    words: str  # the title, as `Citation.words`
    about: str  # `notice`, `reply` and the like, for a text about another work
    families: tuple[str, ...]  # the words of the first authors' family names
    givens: tuple[str, ...]  # and of the first given name, since sources confuse the two
    year: int  # 0 if unknown
    month: str
    kind: str
    container: str
    volume: str
    issue: str
    page: str
    item: str  # the letter that tells apart the items on a page, as in `699b`
    length: int  # in pages; 0 if unknown
    edition: str
    has_doi: bool
    is_abstract: bool  # as far as the issue, the page or the DOI shows it

    @property
    def letters(self) -> str:
        return letters(self.words)

    @property
    def is_heading(self) -> bool:
        return _HEADINGS.issuperset(self.words.split())


def describe(
    doi: str | None,
    type_: str | None,
    title: str | None,
    names: str | None,
    date: str | None,
    container: str | None,
    volume: str | None,
    issue: str | None,
    pages: str | None,
    edition: str | None,
    is_notice: bool,
) -> Description | None:
    """Describe a publication by its columns in `publications`, or return None if it can be nothing's duplicate."""
    title = (title or "")[: 2 * LONGEST_TITLE]
    if "(" in title and (corrected := _CORRECTED.search(title)):
        title, is_notice = title[: corrected.start()], True
    words = title_words(_ADDED.sub("", title) if "[" in title or "..." in title else title)
    if type_ not in _KINDS or not words or _UNTITLED.fullmatch(letters(words)):
        return None
    container = fold((container or "")[:LONGEST_TITLE])
    if (kind := _KINDS[type_]) == CHAPTER and words == title_words(container):
        return None  # some publishers deposit every chapter under the book's title
    if kind == ARTICLE and (
        _PREPRINT_SERVER.search(container) or (not volume and _REPOSITORY.search(container))
    ):
        kind = PREPRINT
    about = "notice" if is_notice else (found.lastgroup or "") if (found := _ABOUT.search(words)) else ""
    people = [name.partition(",") for name in fold((names or "")[:300]).split(";")[:8]]
    year = int(date[:4]) if date else 0
    is_supplement = bool(_SUPPLEMENT.search(f"{volume} {issue}"))
    is_numbered = len(issue := number(issue)) > 4  # an article's number in the issue's place
    return Description(
        words,
        about.replace("answer", "reply"),
        _name_words(" ".join([family for family, _, _ in people])),
        _name_words(people[0][2]),
        year,
        (date or "")[5:7],
        kind,
        container,
        ""
        if (own := number(volume)) == str(year)
        else own,  # some databases give the year for want of a volume
        "" if is_numbered else issue.lstrip("s"),
        number(pages) or (issue if is_numbered else ""),
        item[1] if (item := _ITEM.match(pages or "")) else "",
        _length(pages or ""),
        number(edition),
        bool(doi),
        is_supplement
        or bool(_ABSTRACT_PAGE.fullmatch(pages or ""))
        or bool(doi and _ABSTRACT_DOI.search(doi)),
    )


def keys(own: Description) -> set[str]:
    """Give the keys of a publication's blocks: the start of its title, and a second in case that was mistyped."""
    whole, author = own.letters, author_key(own)
    place = f"{own.year} {own.volume}:{own.page} {'' if own.volume and own.page != '1' else author}"
    if own.is_heading:  # only a shared page could make two of these one
        return {place} if own.page else set()
    found = {whole[:_KEY_LETTERS], place if own.page else whole[-_KEY_LETTERS:]}
    if len(main := letters(own.words.partition(" : ")[0])) < min(_KEY_LETTERS, len(whole)):
        found.add(main)
    return found


def author_key(own: Description) -> str:
    return own.families[0][:3] if own.families else ""


def _name_words(text: str) -> tuple[str, ...]:
    return tuple([word for word in _NAME.findall(text) if word not in _NOT_NAMES][:8])


def _length(pages: str) -> int:
    if not (found := _PAGE_RANGE.search(pages[:40])):
        return 0
    first, last = found.groups()
    return max(0, int(first[: max(0, len(first) - len(last))] + last) - int(first) + 1)  # `831-5` ends at 835
