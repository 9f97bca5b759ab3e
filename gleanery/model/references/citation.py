"""What a reference, or a held publication, says about a work, in the form in which the two are compared."""

import re
from functools import lru_cache

from msgspec import Struct

from gleanery.model.record import BOOK_TYPES, PART_TYPES
from gleanery.model.unicode import fold

BOOK, ARTICLE, OTHER = "book", "article", "other"
REPORT = "report"  # a preprint, thesis or working paper, which `cited_works` shows as `other`
DATA = "data"  # a deposit, which often bears the title of its article
REVIEW = "review"  # a held review, whose title describes the book
PAGES = "pages"  # a held chapter, under the title of its book
LONGEST_TITLE = 300  # characters compared
CITED_WORK_ID = re.compile("[0-9a-f]{16}(?:-[0-9]+)?")  # of a group of references to a work that is not held
_KEY_LETTERS = 12
_NEXT_CONSONANTS = 5
_WORD_OR_BREAK = re.compile(r"[^\W_]+|[:.?!;(\[—]|\s[-–]+\s|,")
_NAME_WORD = re.compile(r"[^\W\d_]{2,}")
_INITIALS = re.compile(r" [A-Z]{2,3}\b")
_SMALL_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "s", "the", "to", "with"}
    | {"d", "das", "de", "del", "der", "des", "die", "du", "el", "et", "l", "la", "le", "les", "und"}
)
_NOT_NAMES = _SMALL_WORDS - {"an", "das", "du", "le", "to"} | {
    "al",
    "ed",
    "eds",
    "editor",
    "editors",
    "jr",
    "van",
    "von",
}
_SHORT_PERIOD = re.compile(r"(1\d)(\d\d)[-–](\d\d)\b")  # 1846–52
_VOLUME_WORDS = frozenset({"vol", "volume", "band", "bd", "tome", "tomo"})
_VOLUME = re.compile(rf" (?:[:,] )?(?:{'|'.join(sorted(_VOLUME_WORDS))}) (?:: )?(\d|one|two|three)\b")
_NUMERALS = {
    word: str(k) for k, word in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), 1)
}


class Citation(Struct, array_like=True, frozen=True, gc=False):
    author: str  # the first author, for reading
    names: tuple[str, ...]  # the first words of the author list, folded
    title: str  # for reading
    # The title's folded words, without small ones. A subtitle follows ` : `, and ` , ` is where a title may have ended.
    words: str
    year: int  # 0 if unknown
    kind: str
    container: str
    volume: str
    page: str

    @property
    def letters(self) -> str:
        return letters(self.words)


def citation(
    authors: str,
    first: str,
    title: str,
    year: int,
    kind: str,
    container: str = "",
    volume: str = "",
    page: str = "",
) -> Citation:
    return Citation(
        first, _name_words(authors[:120]), title, title_words(title), year, kind, container, volume, page
    )


def kind_of_type(type_: str | None) -> str:
    """Give the kind of cited work that a publication of one of Crossref's types is."""
    if type_ in BOOK_TYPES:
        return BOOK
    if type_ in ("report", "dissertation", "posted-content"):
        return REPORT
    return (
        ARTICLE
        if type_ in ("journal-article", "proceedings-article") or type_ in PART_TYPES - {"other"}
        else OTHER
    )


@lru_cache(maxsize=1024)  # a title in a large block is compared with many
def letters(words: str) -> str:
    return words.replace(" ", "").replace(":", "").replace(",", "")


@lru_cache(maxsize=8192)
def _name_words(authors: str) -> tuple[str, ...]:
    if not authors.isupper():
        authors = _INITIALS.sub("", authors)
    return tuple([word for word in _NAME_WORD.findall(fold(authors)) if word not in _NOT_NAMES][:8])


@lru_cache(maxsize=8192)
def title_words(title: str) -> str:
    words: list[str] = []
    title = title[:LONGEST_TITLE]
    for word in _WORD_OR_BREAK.findall(
        fold(_SHORT_PERIOD.sub(r"\1\2-\1\3", title) if "1" in title else title)
    ):
        if word.isalnum():
            if word not in _SMALL_WORDS:
                words.append(_NUMERALS.get(word, word) if words else word)
        elif words and words[-1] not in ":," and (len(words) > 1 or len(words[0]) > 1):  # `R:` ends no title
            words.append("," if word == "," else ":")
    joined = " ".join(words).rstrip(" :,")
    return joined if _VOLUME_WORDS.isdisjoint(words) else _VOLUME.sub(_one_spelling, joined)


def _one_spelling(volume: re.Match[str]) -> str:
    number = {"one": "1", "two": "2", "three": "3"}.get(volume[1], volume[1])
    return f" : vol {number}"


def title_key(words: str, surname: str) -> str:
    """Give the key that the citations of a work share, whether or not they give its subtitle.

    A short title such as `Introduction` is everybody's, so its key has the author too.
    """
    main = letters(words.partition(" : ")[0])
    return main[:_KEY_LETTERS] if len(main) > _KEY_LETTERS else f"{main} {author_key(surname)}"


def next_title_key(words: str) -> str:
    """Give the consonants that follow those in `title_key`, each once: a slip seldom changes them."""
    following = letters(words.partition(" : ")[0])[_KEY_LETTERS : 2 * _KEY_LETTERS]
    return "".join([each for each in dict.fromkeys(following) if each not in "aeiouy"][:_NEXT_CONSONANTS])


def author_key(surname: str) -> str:
    return fold(surname)[:3]


def place_key(volume: str, page: str) -> str:
    """Give the key of the citations that give no title."""
    return f"{volume}:{page}"
