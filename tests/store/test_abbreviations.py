import sqlite3
from contextlib import closing

import msgspec

from gleanery.model.references.reference import Reference
from gleanery.store.abbreviations import abbreviated, in_full, unabbreviated


def test_a_reference_list_comes_back_whole_whatever_its_texts_hold():
    texts = ["\x00\x01\x02\x03\x04", '"},{"d":"10.', '","', ",", ":", "\\", "泥炭"]
    references = [Reference(doi=doi, text=text, year=1901) for text in texts for doi in ("10.1/a", None)]
    references += [Reference(doi="10.1/a", title=text) for text in texts]
    json = msgspec.json.encode(references).decode()

    with closing(sqlite3.connect(":memory:")) as db:
        for stored in (abbreviated(json), json):
            assert db.execute(f"select {in_full('?')}", (stored,)).fetchone() == (json,)
            assert unabbreviated(stored) == json
    assert len(abbreviated(json)) < 0.9 * len(json)
