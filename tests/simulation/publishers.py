"""The sources of publications: what each holds, how that changes, and how a user asks for it.

Every source here and in `libraries.py` offers the same few things:
`holds()` is the truth, as {key: title}; `wanted()` is the part of it in scope, as {key: scope};
`churn(random)` makes one change; `rescope(random)` is the user's; `settings()`, `files()` and `entries()` say
what to collect.
Nothing that is deleted comes back, so whatever exists now has existed since it was added.
"""

from random import Random

from gleanery.model.bibliography import BibliographyEntry
from gleanery.model.list_entries import identify
from gleanery.model.record import Contributor, Record
from gleanery.sandbox import isbn
from gleanery.sandbox.invented import books
from gleanery.sandbox.invented.plan import Plan
from tests.simulation.lists import bibtex_entry
from tests.simulation.resemblances import resembling

OPENALEX_KEY = "simulated-openalex-key"


class Source:
    service = None
    other_services = ()  # those that are asked for its sake, beside its own
    collection = None  # its name in gleanery.toml, if it is one
    list_name = None  # otherwise, the list that asks for it
    is_in_settings = False  # whether gleanery.toml asks for it, though it is no collection
    is_prompt = False  # whether a changed title is promised by the very next run

    def wanted(self):
        return dict.fromkeys(self.holds(), self.collection)

    def rescope(self, random):
        pass

    def found_in(self, disk):
        """Those of its keys that the corpus holds and that are no identifiers."""
        return set()

    def backdate(self, random):
        """Add a record that no feed of changes shows, and return its key. None if this source has no such feed."""

    def entries(self):
        """Its part of the list, as {entry: text}. An entry is the key or the scope of what is wanted."""
        return {}

    def dead_entries(self):
        """The entries whose records the source has deleted."""
        return set()

    def resume(self):
        """Undo a pause, in which nothing can be repaired."""

    def settings(self):
        return {}

    def files(self):
        return {}


def new_title(random):
    return f"Survey {random.randrange(10**9)}"


class Crossref(Source):
    list_name, is_prompt = "journals.csv", True

    def __init__(self, sandbox, random):
        self.service, self._mirror = sandbox.crossref, sandbox.openalex
        self.service.old_cursors = random.random() < 0.3
        self._journals = [
            self.service.journal(number, works=random.randint(4, 8), undated=random.randint(0, 1))
            for number in ("9990-1013", "9990-2028")[: random.randint(1, 2)]
        ]
        self._followed, self._from_year = self._journals, None
        self._stock = Random(
            repr(random.getstate())
        )  # draws of its own, so that a seed's events stay the same
        for doi in self._dois():
            self._resemble(doi)

    def _resemble(self, doi, **fields):
        self.service.change(doi, resembling(self._stock) | fields)

    def holds(self):
        return {doi: self.service.record(doi)["title"][0] for doi in self._dois()}

    def _dois(self):
        return [doi for journal in self._journals for doi in journal.dois]

    def wanted(self):
        works = self.service.catalogue.works
        return {
            doi: journal.issns[0]
            for journal in self._followed
            for doi in journal.dois
            if int((works[doi].published or "9999")[:4]) >= (self._from_year or 0)
        }

    def churn(self, random):
        journal = random.choice(self._journals)
        change = random.choice(["add", "add", "revise", "revise", "revise", "retract", "alias", "delete"])
        if change == "add" or len(journal.dois) < 4:
            self._resemble(*journal.add_works(1, year=random.choice([None, 2016])))
            return
        doi, other = random.sample(journal.dois, 2)
        if change == "revise":
            self._resemble(doi, title=[new_title(random)])
        elif change == "retract":
            self.service.retract(doi)
        elif change == "alias" and self.service.catalogue.works[other].published:
            # An undated work would borrow its alias's date, which a corpus begun later cannot know.
            if doi not in self.service.catalogue.aliases.values():
                self.service.alias(doi, other)
        elif doi not in self.service.catalogue.aliases.values():  # a redirect to nothing stays a failure
            self.service.remove(doi)

    def backdate(self, random):
        journal = random.choice(self._journals)
        plan = Plan(journal.venue, journal.next_number, "2021-06-15", "2021-06-15T00:00:00Z")
        journal.publish([plan])
        return plan.doi

    def rescope(self, random):
        self._followed = random.sample(self._journals, random.randint(1, len(self._journals)))
        self._from_year = random.choice([None, 2020])

    def settings(self):
        return {"from_year": self._from_year}

    def entries(self):
        return {journal.issns[0]: f"{journal.issns[0]},\n" for journal in self._followed}


class OpenAlex(Source):
    """A journal that Crossref lacks."""

    list_name = "journals.csv"
    _ISSN = "9990-3032"

    def __init__(self, sandbox, random):
        self.service = sandbox.openalex
        self.service.merged_status = random.choice([200, 301, 404])
        self._journal = self.service.journal(self._ISSN, works=7, without_doi=2, years=(2021, 2024))

    def holds(self):
        works = self.service.catalogue.having([self._journal.source_id])
        return {work.id: self.service.record(work.id)["title"] for work in works}

    def wanted(self):
        return dict.fromkeys(self.holds(), self._ISSN)

    def churn(self, random):
        held, change = list(self.holds()), random.choice(["add", "add", "revise", "merge", "delete"])
        if change == "add":
            [work] = self._journal.add_works(1, random.randint(0, 1), (2021, 2021))
            # Without a key, nothing reaches the end of a single day that is too long to page through.
            day = len(self._journal.ids) % 12 + 1
            self.service.change(work, publication_date=f"2021-{day:02}-{day:02}")
        elif change == "revise" or len(held) < 3:
            title = new_title(random)
            self.service.change(random.choice(held), title=title, display_name=title)
        elif change == "merge":
            self.service.merge(*random.sample(held, 2))
        else:
            self.service.remove(random.choice(held))

    def entries(self):
        return {self._ISSN: f"{self._ISSN},\n"}


class OpenLibrary(Source):
    list_name = "books.txt"

    def __init__(self, sandbox, random):
        self.service = sandbox.openlibrary
        self._author = self.service.author("Ada Example")
        self._editions, self._merges = {}, 0
        self._listed = []
        for _ in range(2):
            self._add(random)

    def _add(self, random):
        number, title = isbn.complete(f"978199990{len(self._listed):03}"), new_title(random)
        work = self.service.work(title, [self._author])
        self._editions[number] = self.service.edition(number, work=work, title=title)
        self._listed.append(number)

    def holds(self):
        return {number: self.service.record(key)["title"] for number, key in self._editions.items()}

    def wanted(self):
        return {number: number for number in self._editions}

    def churn(self, random):
        change = random.choice(["add", "revise", "revise", "revise", "merge", "delete"])
        if change == "add" or len(self._editions) < 2:
            self._add(random)
        elif change == "revise":
            self.service.change(random.choice(list(self._editions.values())), title=new_title(random))
        elif change == "merge" and self._merges < 3:  # a longer chain is taken for a loop
            self._merges += 1
            retired, self._author = self._author, self.service.author("Ada Example")
            self.service.merge(retired, self._author)
        else:
            self.service.delete(self._editions.pop(random.choice(list(self._editions))))

    def entries(self):
        return {number: f"{number}\n" for number in self._listed}

    def dead_entries(self):
        return set(self._listed) - self._editions.keys()


class DataCite(Source):
    list_name = "reading.bib"

    def __init__(self, sandbox, random):
        self.service = sandbox.datacite
        self._titles = {}
        self._listed = {}  # each DOI with its first title, from which a revision parts the entry
        for _ in range(2):
            self._add(random)

    def _add(self, random):
        self._deposit(doi := f"10.5555/data.{len(self._listed)}", random)
        self._listed[doi] = self._titles[doi]

    def _deposit(self, doi, random):
        self._titles[doi] = new_title(random)
        self.service.add(doi, titles=[{"title": self._titles[doi]}])

    def holds(self):
        return dict(self._titles)

    def wanted(self):
        return dict.fromkeys(self._titles, "reading.bib")

    def churn(self, random):
        change = random.choice(["add", "revise", "revise", "delete"])
        if change == "add" or len(self._titles) < 2:
            self._add(random)
        elif change == "revise":
            self._deposit(random.choice(list(self._titles)), random)
        else:
            del self._titles[doi := random.choice(list(self._titles))]
            del self.service.records[doi]

    def entries(self):
        return {doi: bibtex_entry(doi, title) for doi, title in self._listed.items()}

    def dead_entries(self):
        return set(self._listed) - self._titles.keys()


class Readings(Source):
    """Entries without a DOI, whose works the services know: by a PMID, by an ISBN, or through a search."""

    list_name = "reading.bib"

    def __init__(self, sandbox, random):
        self.service, self._books, self._crossref = sandbox.openalex, sandbox.openlibrary, sandbox.crossref
        self.other_services = (self._books,)
        self._entries = {}  # by the key of the service's record
        self._sought = {}  # by the entry's id. A search that fails is no shortfall, so only the entry is due
        for add in (self._add_article, self._add_book, self._add_sought):
            add(random)

    def _add_article(self, random):
        title, pmid = new_title(random), 9_000_000 + len(self._entries)
        ids = {"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{pmid}"}
        key = self.service.add({"title": title, "type": "article", "publication_year": 2021, "ids": ids})
        self._entries[key] = f"@article{{key, title = {{{title}}}, pmid = {{{pmid}}}}}\n"

    def _add_book(self, random):
        title, number = new_title(random), isbn.complete(f"978199992{len(self._entries):03}")
        key = self._books.edition(number, title=title)
        self._entries[key] = f"@book{{key, title = {{{title}}}, isbn = {{{number}}}}}\n"

    def _add_sought(self, random):
        title = f"Holme Fen shrinkage measured at post {random.randrange(10**9)}"
        work = books.record(f"10.5555/sought.{len(self._sought)}", "journal-article", title, 1990)
        self._crossref.add(work | {"author": [{"family": "Reed"}]})
        record = Record(
            "", "", title=title, date="1990", contributors=(Contributor("author", family="Reed"),)
        )
        [entry] = identify([BibliographyEntry(1, 1, record)])
        self._sought[entry.id] = title

    def _holder(self, key):
        return self._books if key.startswith("OL") else self.service

    def holds(self):
        return {key: self._holder(key).record(key)["title"] for key in self._entries} | self._sought

    def wanted(self):
        return dict.fromkeys([*self._entries, *self._sought], self.list_name)

    def churn(self, random):
        if add := random.choice([self._add_article, self._add_book, self._add_sought, None, None, None]):
            add(random)
        else:  # the record then parts from its entry
            key = random.choice(list(self._entries))
            self._holder(key).change(key, title=new_title(random))

    def entries(self):
        sought = "@article{{key, title = {{{}}}, author = {{Reed, A.}}, year = 1990}}\n"
        return self._entries | {key: sought.format(title) for key, title in self._sought.items()}


class Bibliography(Source):
    """Entries that no service knows, which the user adds, edits, reorders and removes."""

    list_name = "reading.bib"

    def __init__(self, sandbox, random):
        self._entries = {}  # {id: (title, publisher)}
        self._removals = 2  # more would rightly be reported as the loss of the list
        for _ in range(3):
            self._add(random)

    def _add(self, random):
        title = new_title(random)
        [entry] = identify([BibliographyEntry(1, 1, Record("", "", title=title))])
        self._entries[entry.id] = title, ""

    def holds(self):
        return {key: title for key, (title, _) in self._entries.items()}

    def wanted(self):
        return dict.fromkeys(self._entries, self.list_name)

    def churn(self, random):
        change, key = random.choice(["add", "edit", "reorder", "remove"]), random.choice(list(self._entries))
        if change == "edit":
            self._entries[key] = self._entries[key][0], new_title(random)
        elif change == "reorder":
            self._entries = dict(random.sample(list(self._entries.items()), len(self._entries)))
        elif change == "remove" and self._removals:
            self._removals -= 1
            del self._entries[key]
        else:
            self._add(random)

    def entries(self):
        return {key: bibtex_entry("", *fields) for key, fields in self._entries.items()}
