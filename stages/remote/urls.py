from collections.abc import Mapping
from urllib.parse import quote, urlencode

_PLAIN = "/:,*"


def with_query(url: str, query: Mapping[str, object]) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{url}?{urlencode(given, safe=_PLAIN, quote_via=quote)}" if given else url


def query_bytes(value: str) -> int:
    return len(quote(value, safe=_PLAIN))


def segment(value: str) -> str:
    """Slashes too, so that one at the end, or `/../`, stays part of the identifier."""
    return quote(value, safe="")
