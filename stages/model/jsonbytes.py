"""JSON as sources really send it, kept byte for byte."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")

# What msgspec raises for input that is not the JSON asked for.
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

# Escaped backslashes and whole pairs are matched first, so that the group takes lone halves only.
_ESCAPES = re.compile(
    rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE
)


def _without_lone_surrogates(body: bytes) -> bytes:
    return _ESCAPES.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], body)


def mend(body: bytes) -> bytes:
    """Put U+FFFD for lone surrogate escapes and for bytes that are not UTF-8."""
    return _without_lone_surrogates(body).decode(errors="replace").encode()


def decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except UNREADABLE:
        return msgspec.json.decode(mend(body), type=shape)


def split(body: bytes, shape: type[T], parts: Callable[[T], Sequence[msgspec.Raw]]) -> tuple[T, list[bytes]]:
    """Decode a reply, and cut out the records in it exactly as they were sent."""
    try:
        reply = msgspec.json.decode(body, type=shape)
        return reply, [bytes(part) for part in parts(reply)]
    except msgspec.DecodeError:
        # One bad escape must not cost a whole page. The stand-in has the same length as what it
        # replaces, so a record's place in the mended reply is its place in the real one.
        mended = _without_lone_surrogates(body)
    reply = msgspec.json.decode(mended, type=shape)
    records, end = [], 0
    for part in parts(reply):
        start = mended.index(bytes(part), end)
        end = start + len(part)
        records.append(body[start:end])
    return reply, records
