"""The table that says which PNX fields fill which parts of a record."""

from dataclasses import dataclass

from stages.load.rules import rule_rows
from stages.model.errors import SettingsError
from stages.store.tables import Row, read_table
from stages.store.workspace import Workspace

_COLUMNS = ("target", "fields", "split")
TARGETS = (
    *("title", "creator", "contributor", "subject", "publisher", "language", "date", "place"),
    *("identifier", "description", "type", "format", "collection", "rights", "doi", "isbn"),
)


@dataclass(frozen=True)
class Rule:
    target: str
    fields: tuple[tuple[str, str], ...]  # section and name
    is_split: bool
    ids_beginning: str


def read_rules(workspace: Workspace, name: str) -> tuple[Rule, ...]:
    """Of the rules that fit a record, the last for each target holds. The collection's own come last."""
    tables = [rule_rows(workspace.rules, "primo.csv", _COLUMNS)]
    own = workspace.rules / f"primo-{name}.csv"
    if own.exists() or own.is_symlink():
        tables.append(read_table(own, _COLUMNS, name=workspace.name_of(own)))
    rules: list[Rule] = []
    for rows in tables:
        table: dict[tuple[str, str], Rule] = {}
        for row in rows:
            rule = _rule(row)
            if table.setdefault((rule.ids_beginning, rule.target), rule) is not rule:
                raise SettingsError(f"{row.place}: {rule.target} already has a row. Keep one.")
        rules += [table[key] for key in sorted(table)]
    return tuple(rules)


def _rule(row: Row) -> Rule:
    target, split = row["target"].lower(), row["split"].lower()
    if target not in TARGETS:
        raise SettingsError(f"{row.place}: {target!r} is not a target. Use one of: {', '.join(TARGETS)}.")
    if split not in ("yes", "no", ""):
        raise SettingsError(f"{row.place}: split must be yes or no.")
    paths = (word.rpartition(".") for word in row["fields"].replace(",", " ").split())
    fields = tuple((section or "display", field) for section, _, field in paths)
    return Rule(target, fields, split == "yes", row["ids_beginning"])
