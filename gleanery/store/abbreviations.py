"""Shortens the JSON of a reference list in a way that plain SQL can undo.

JSON holds no raw control character, so one of them can stand for each common run of punctuation. That saves a seventh
of the corpus's largest column. JSON that was never abbreviated is read unchanged.
"""

# Each entry costs a pass over the text, on writing and on reading. Six more would save only another 4%.
_ABBREVIATIONS = (('"},{"d":"10.', "\x01"), ('":"', "\x02"), ('","', "\x03"), ('"},{"', "\x04"))


def abbreviated(json: str) -> str:
    for full, short in _ABBREVIATIONS:
        json = json.replace(full, short)
    return json


def unabbreviated(json: str) -> str:
    for full, short in _ABBREVIATIONS:
        json = json.replace(short, full)
    return json


def in_full(column: str) -> str:
    """Write the SQL that gives an abbreviated column's JSON."""
    for full, short in _ABBREVIATIONS:
        column = f"replace({column}, char({ord(short)}), '{full}')"
    return column
