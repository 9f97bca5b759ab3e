"""Reduces a personal name to what its spellings share, and tells which given names may be one."""

import re
from functools import lru_cache
from itertools import zip_longest

from gleanery.model.unicode import fold

# Family names that millions bear. A small corpus cannot show how common they are.
EAST_ASIAN = frozenset(
    """an bai cai cao chan chang chen cheng cheung chiu cho choi chou chu chung cui dai deng ding do dong du fan
    fang feng fu gao gong gu guo han hao he ho hong hou hsieh hsu hu huang hwang jang jeon jeong ji jia jiang jin
    jung kang kim ko kong kuo kwon lai lam lau le lee lei leung li liang liao lim lin liu long lu luo lv lyu ma
    mao meng ng nguyen oh pan park peng pham qi qian qin qiu ren seo shao shen shi shin song su sun tan tang tao
    tian tran tsai wan wang wei wen wong wu xia xiao xie xiong xu xue yan yang yao ye yi yin yoo yoon yu yuan zeng
    zhang zhao zheng zhong zhou zhu zou""".split()  # noqa: SIM905
)
COMMON = EAST_ASIAN | frozenset(
    """agarwal ahmad ahmed ali anderson brown das davis fernandez garcia gonzalez gupta hernandez hossain islam
    ito ivanov jain johnson jones kato kaur khan kobayashi kumar lopez martin martinez miller muller nakamura
    oliveira patel perez rahman rodriguez saito sanchez santos sato schmidt shah sharma silva singh smith suzuki
    takahashi tanaka taylor thomas watanabe williams wilson yamada yamamoto yoshida""".split()  # noqa: SIM905
)
Given = tuple[str, ...]

_WORD = re.compile(r"[^\W\d_]+")
_APOSTROPHE = re.compile("['’ʼ`]")
_HYPHEN = re.compile(r"(?<=\w\w)[-‐‑–](?=\w\w)")
_RUN_TOGETHER = re.compile(r"\b[A-Z]{2,3}\b|(?<=[a-z]{3})[A-Z]\b")  # `SA`, `StergiosA`
_VOWEL_INSIDE = re.compile(".[AEIOUY].|.[IOU]")
_MOST_WORDS = 6


@lru_cache(maxsize=8192)
def read_name(family: str, given: str | None) -> tuple[str, str]:
    """Return a name's block, which is its last word and first initial, and its other words.

    Sources cut a name in different places, so all but the last word of a family name count as middle names.
    """
    *middle, last = _family_words(family)
    words = _given_words(given, last in EAST_ASIAN) if given else ""
    if not words:
        return " ".join([*middle, last]) + ",", ""
    if middle:
        words = " ".join([words, *(word for word in middle[:_MOST_WORDS] if len(word) not in (2, 3))])
    return f"{last},{words[0]}", words.strip()


@lru_cache(maxsize=8192)
def _family_words(family: str) -> list[str]:
    return _WORD.findall(_APOSTROPHE.sub("", fold(family))) or [family]


@lru_cache(maxsize=8192)
def _given_words(given: str, is_east_asian: bool) -> str:
    spaced = _RUN_TOGETHER.sub(_spaced, given)
    words = _WORD.findall(_APOSTROPHE.sub("", _HYPHEN.sub("", fold(spaced))))[:_MOST_WORDS]
    if is_east_asian and len(words) == 2 and all(1 < len(word) < 7 for word in words):
        return "".join(words)  # `Xiao Ming` is `Xiaoming`, and no fuller form of `Xiao`
    return " ".join(words)


def _spaced(capitals: re.Match[str]) -> str:
    return capitals[0] if _VOWEL_INSIDE.fullmatch(capitals[0]) else " " + " ".join(capitals[0])


@lru_cache(maxsize=8192)
def combined(one: Given, other: Given, *, or_shortened: bool = False) -> Given | None:
    """Return the fullest form of two given names, or None if they cannot be one.

    With `or_shortened`, `Chris` may be `Christopher`.
    """
    if len(one) != len(other) and "".join(one) == "".join(other):
        return max(one, other, key=len)
    words = []
    for pair in zip_longest(one, other, fillvalue=""):
        short, long = sorted(pair, key=len)
        is_short_form = len(short) < 2 or (or_shortened and 2 < len(short) < len(long) - 1)
        if short != long and not (is_short_form and long.startswith(short)):
            return None
        words.append(long)
    return tuple(words)
