"""`search --like`, and what is offered when plain words find nothing."""

from gleanery.outputs.like import ranking
from tests.outputs.test_search import FEN, found
from tests.support.collections import collect
from tests.support.corpus import daily


def test_a_sentence_or_a_work_finds_what_resembles_it(workspace, crossref, oai, monkeypatch):
    fen = crossref.journal(FEN)

    def add(title, year=2020, cites=(), **fields):
        references = [{"key": str(n), "DOI": doi} for n, doi in enumerate(cites)]
        dated = {"issued": {"date-parts": [[year]]}, "published": {"date-parts": [[year]]}}
        return fen.add(**{"title": [title], "abstract": "", "reference": references} | dated | fields)

    classic = add("Zymurgy", 1950)
    work = add("Quagmires engulfing yaks", cites=[classic, "10.5555/unheld"])
    preprint = add(
        "Quagmires engulfing yaks",
        relation={"is-preprint-of": [{"id-type": "doi", "id": work, "asserted-by": "subject"}]},
    )
    alike = add("A quagmire engulfed", 2001)
    slightly = add("Yak husbandry in Łódź", 2002)
    by_held, by_unheld = add("Xylophones", cites=[classic]), add("Yodelling", cites=["10.5555/unheld"])
    chinese, _ = add("若尔盖湿地泥炭的碳储量"), add("地方湿度")
    collect(workspace, oai)
    record = oai.add(title="Tussocks mapped")
    daily(workspace)

    sentence = "Why does a quagmire engulf the yak?"
    assert found(workspace, sentence) == []
    *best, third, fourth = found(workspace, "--like", sentence)
    assert (set(best), third, fourth) == ({work, preprint}, alike, slightly)
    assert found(workspace, "--like", sentence, "husbandry") == [slightly]
    assert found(workspace, "--like", "tussock") == [record]
    assert found(workspace, "--like", "lodz") == [slightly]
    assert found(workspace, "--like", "湿地的泥炭") == [chinese]
    similar = {alike, slightly, by_held, by_unheld}
    assert set(found(workspace, "--like", f"https://doi.org/{work}")) == similar
    for odd in ('"', "zz* (NEAR", "zz\x00\udcff"):
        assert found(workspace, "--like", odd) == []
    unheld = workspace.run("search", "--like", "10.5555/unheld")
    assert unheld.exit_code == 2
    assert "is not held" in unheld.stderr

    # As in a large corpus: the index proposes candidates, one term at a time, until enough pass the filters.
    monkeypatch.setattr(ranking, "_FEWEST_CANDIDATES", 2)
    monkeypatch.setattr(ranking, "_MOST_ROWS", 1)
    assert found(workspace, "--like", "xylophone quagmire", "--year", "-2010", "--limit", "1") == [alike]
    assert set(found(workspace, "--like", work, "--limit", "4")) == similar

    for typed in ("quagmyres", "uqagmires"):
        offered = workspace.run("search", typed, "--year", "2001")
        assert offered.stdout == ""
        assert "Did you mean: quagmires\n" in offered.stderr
        assert offered.stderr.index("not matches") < offered.stderr.index(alike)
        assert work not in offered.stderr
    for exact in (
        ["search", "quagmyres", "--json"],
        ["search", "quagmyres AND yaks"],
        ["search", "title:quagmyres"],
        ["export", "quagmyres", "--format", "csv", "--output", "-"],
    ):
        result = workspace.run(*exact)
        assert result.exit_code == 0
        assert "quagmires" not in (result.stdout + result.stderr).lower()


def test_equal_candidates_are_chosen_by_id_whatever_the_order_of_loading(workspace, crossref, monkeypatch):
    monkeypatch.setattr(ranking, "_FEWEST_CANDIDATES", 2)
    same = {"title": ["Quagmires"], "abstract": None, "author": None, "reference": None}
    fen = crossref.journal(FEN)
    for names in ("de", "abc"):
        for name in names:
            fen.add(DOI=f"10.5555/{name}", **same)
        daily(workspace)

    assert found(workspace, "--like", "quagmire", "--limit", 2) == ["10.5555/a", "10.5555/b"]
