"""The user's scope, read from their lists."""

from pathlib import Path

from stages.model.scope import BadRow, Lists
from stages.store.lists.journals import read_journals
from stages.store.settings import Settings, list_files


def read_lists(root: Path, settings: Settings) -> Lists:
    """Every row in file order. Rows that name the same journal are not merged here."""
    lists = Lists()
    for name in list_files(root, settings, "journals"):
        for row in read_journals(root / name, name):
            if isinstance(row, BadRow):
                lists.bad_rows.append(row)
            else:
                lists.journals.append(row)
    return lists
