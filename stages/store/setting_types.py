"""What a setting may hold. A description finishes the sentence "`key` must be ..."."""

from typing import Annotated

from msgspec import Meta, Struct

# Upper bounds also keep out inf.
Count = Annotated[int, Meta(ge=0, le=10**9, description="a whole number, 0 or more, without quotes")]
Amount = Annotated[float, Meta(ge=0, le=1e6, description="a number from 0 to 1000000, without quotes")]
Positive = Annotated[float, Meta(gt=0, le=1e6, description="a number above 0, up to 1000000, without quotes")]
Attempts = Annotated[int, Meta(ge=1, le=100, description="a whole number from 1 to 100, without quotes")]
Year = Annotated[int, Meta(ge=1000, le=2200, description="a year from 1000 to 2200, without quotes")]
Email = Annotated[
    str, Meta(pattern=r"^[!-~]+@[!-~]+\Z", description='an ASCII address like "me@example.org"')
]
Size = Annotated[int, Meta(ge=1, le=10**9, description="a whole number, 1 or more, without quotes")]
PageSize = Annotated[int, Meta(ge=20, le=2000, description="a whole number from 20 to 2000, without quotes")]
Percent = Annotated[int, Meta(ge=0, le=100, description="a whole number from 0 to 100, without quotes")]
Folder = Annotated[
    str, Meta(pattern=r"^[^\x00]+\Z", description='a folder in quotes, like "/mnt/disk/archive"')
]
Text = Annotated[str, Meta(min_length=1, description="text in quotes")]
Url = Annotated[str, Meta(description='an address in quotes, like "https://api.example.org"')]
Files = Annotated[tuple[str, ...], Meta(description='a file name or a list of them, like ["a.csv", "b.csv"]')]
Addresses = Annotated[
    tuple[str, ...], Meta(description='a list of Apprise URLs, like ["ntfys://ntfy.example.org/fen"]')
]
Events = Annotated[tuple[str, ...], Meta(description='a list of events, like ["failure", "complete"]')]
Recipients = Annotated[
    str,
    Meta(
        pattern=r"^[ -~]+@[ -~]+\Z", description='addresses in one text, like "a@example.org, b@example.org"'
    ),
]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass
