"""Weighted networks of the chosen works: co-authorship, co-citation, bibliographic coupling and journals."""

import sqlite3
from collections.abc import Iterator
from typing import BinaryIO

from gleanery.model.problems import Report
from gleanery.outputs import unheld
from gleanery.outputs.export import graphml
from gleanery.outputs.export.network_options import KINDS, Network
from gleanery.outputs.export.target import write_text
from gleanery.outputs.selection import Selection
from gleanery.store import sql

SQL = sql.Statements(__file__)
_LABEL_WIDTH = 80
_WORK = {**dict.fromkeys(("label", "author", "title", "doi"), "string"), "year": "int", "is_held": "boolean"}
_ATTRIBUTES = {
    "coauthorship": {"label": "string", "orcid": "string"},
    "cocitation": _WORK,
    "coupling": _WORK,
    "journals": {"label": "string", "issns": "string", "self_citations": "int"},
}


def write(selection: Selection, network: Network, file: BinaryIO) -> Report:
    """Write the network as GraphML, and report its size and all that was left out."""
    db, kind = selection.db, KINDS[network.kind]
    _count(selection, network)
    report = Report(remarks=list(_left_out(db, network)))
    report.counts[kind.nodes] = sql.value(db, "select count(*) from kept")
    report.counts["links"] = sql.value(db, "select count(*) from links")
    about = {
        "network": network.kind,
        "description": f"Nodes are {kind.nodes}. A link's weight is the number of {kind.weight}.",
        "left_out": " ".join(report.remarks) or "Nothing.",
    }
    attributes = _ATTRIBUTES[network.kind] | {kind.size: "int"}
    nodes, edges = _nodes(db, network), db.execute(SQL["edges"])
    write_text(
        graphml.weighted(about, attributes, nodes, edges, is_directed=network.kind == "journals"), file
    )
    return report


def _count(selection: Selection, network: Network) -> None:
    """Fill the temporary tables `kept` and `links`."""
    db = selection.db

    def run(*steps: str) -> None:
        for step in steps:
            SQL.run(db, step, network._asdict())

    run("start")
    db.executemany(SQL["choose"], ((n,) for n in selection.numbers()))
    if network.kind == "journals":
        run("references", "journals", "keep_largest", "link_journals")
    else:
        if network.kind == "coauthorship":
            # Large groups go before the ranking, or one consortium's members would take every place.
            run("coauthorship", "drop_large_groups", "count_members", "keep_largest", "number_members")
        else:
            run(
                "references",
                network.kind,
                "count_members",
                "keep_largest",
                "drop_groups_that_fill_the_places",
            )
            if sql.value(db, "select size from left_out where reason = 'groups'"):
                # Nodes that owed their places to those groups would be left with no link.
                run("forget_ranking", "count_members", "keep_largest")
            run("number_members", "drop_large_groups")
        db.executemany(SQL["link_node"], db.execute("select number from kept"))
    run("drop_weak_links")


def _left_out(db: sqlite3.Connection, network: Network) -> Iterator[str]:
    kind = KINDS[network.kind]
    reasons = {
        "repeats": "books and chapters that repeat another's whole reference list",
        "bare": "references to works that are not held, and known only by an OpenAlex id",
        "no_journal": "references that are not from a journal's article to a held one",
        "groups": f"{kind.large_groups.format(network.max_group)} (--max-group)",
        "nodes": f"{kind.nodes} beyond the {network.max_nodes:,} with the most "
        f"{kind.size.replace('_', ' ')} (--max-nodes)",
        "links": f"links of a weight under {network.min_weight:,} (--min-weight)",
        "lone": f"{kind.nodes} with no link left",
    }
    for reason, count in db.execute(SQL["left_out"]):
        yield f"Left out, {reasons[reason]}: {count:,}."


def _nodes(db: sqlite3.Connection, network: Network) -> Iterator[graphml.Node]:
    size = KINDS[network.kind].size
    if query := {"coauthorship": "people", "journals": "journal_nodes"}.get(network.kind):
        rows = db.execute(SQL[query])
        names = [column[0] for column in rows.description[1:]]
        for id_, label, *rest in rows:
            yield id_, dict(zip(names, (label or id_, *rest), strict=True))
        return
    SQL.run(db, "describe_works")
    references = unheld.references_to(db, [doi for (doi,) in db.execute(SQL["undescribed"])])
    db.executemany(SQL["describe_doi"], ((doi, *unheld.fullest(own)) for doi, own in references.items()))
    for id_, author, year, title, doi, is_held, count in db.execute(SQL["works"]):
        facts = {"author": author, "year": year, "title": title, "doi": doi, "is_held": bool(is_held)}
        yield id_, {"label": _label(author, year, title) or id_, **facts, size: count}


def _label(author: str | None, year: int | None, title: str | None) -> str:
    """Name a work as in `Clymo 1984: The limits to peat bog growth`. A year alone names nothing."""
    if not author and not title:
        return ""
    label = ": ".join(filter(None, (f"{author or ''} {year or ''}".strip(), title)))
    return label if len(label) <= _LABEL_WIDTH else label[: _LABEL_WIDTH - 1].rstrip() + "…"
