"""The sources of collections. `publishers.py` says what each offers."""

import re

from gleanery.sandbox import primo
from tests.simulation.publishers import Source, new_title
from tests.support.marc import bib


class Collection(Source):
    _is_followed = True

    def wanted(self):
        return super().wanted() if self._is_followed else {}

    def rescope(self, random):
        self._is_followed = random.random() < 0.7

    def resume(self):
        self._is_followed = True

    def settings(self):
        table = self.table() | {"every_days": 0, "enabled": self._is_followed}
        return {"collections": {self.collection: table}}

    def churn(self, random):
        keys, change = list(self.holds()), random.choice(["add", "revise", "delete"])
        if change == "add" or len(keys) < 4:
            self.add(random)
        elif change == "revise":
            self.revise(random.choice(keys), new_title(random))
        else:
            self.delete(random.choice(keys), random)


class OaiPmh(Collection):
    collection, is_prompt = "repository", True

    def __init__(self, sandbox, random):
        self.service = sandbox.oai
        self.service.page_size = 3
        self.service.deleted_record = random.choice(["persistent", "no"])
        self.service.granularity = random.choice(["YYYY-MM-DD", "YYYY-MM-DDThh:mm:ssZ"])
        self.sets = random.choice([[], ["a", "b"]])
        self.service.fill(random.randint(4, 8), self.sets)
        self.service.states_total = random.random() < 0.6
        # Two edits in one day have one datestamp, which is all that a list of headers shows.
        self.is_prompt = self.service.granularity != "YYYY-MM-DD"
        if random.random() < 0.5:  # identifiers can finish the records that share the oldest datestamp
            self.service.token_pages, self.service.header_page_size = 2, 30

    def table(self):
        return {"kind": "oai-pmh", "base_url": f"{self.service.url}?mode=oai"} | (
            {"set": self.sets} if self.sets else {}
        )

    def _some_sets(self, random):
        return random.sample(self.sets, random.randint(1, 2)) if self.sets else []

    def holds(self):
        items = self.service.items.values()
        return {item.id: re.findall("<dc:title>(.*?)<", item.markup)[0] for item in items if item.markup}

    def add(self, random):
        self.service.add(self._some_sets(random), title=new_title(random))

    def backdate(self, random):
        return self.service.add(
            self._some_sets(random), datestamp="2020-01-01T00:00:00Z", title=new_title(random)
        )

    def revise(self, key, title):
        self.service.change(key, title=title)

    def delete(self, key, random):
        self.service.delete(key)


class Primo(Collection):
    collection = "art"

    def __init__(self, sandbox, random):
        self.service = sandbox.primo
        self.service.max_offset = random.choice([1999, 1999, 1999, 4])
        self.service.invent(random.randint(4, 9))

    def table(self):
        # So small a view can truly lose half its records, and the guard against that waits for a person.
        return self.service.settings(
            page_size=4, max_offset=self.service.max_offset, least_retrieved_percent=0
        )

    def files(self):
        return {".env": f"GLEANERY_ART_KEY={primo.KEY}\n"}

    def holds(self):
        return {item.id: item.title for item in self.service.items.values()}

    def add(self, random):
        self.service.invent(1, days_ago=0)

    def revise(self, key, title):
        self.service.change(key, f"{self.service.items[key].title.split()[0]} {title}")

    def delete(self, key, random):
        if random.random() < 0.5:
            self.service.move_out(key)
        else:
            self.service.remove([key])


class OverDrive(Collection):
    collection = "ebooks"

    def __init__(self, sandbox, random):
        self.service = sandbox.overdrive
        self.service.stock(random.choice([5, 5, 24]))

    def table(self):
        return self.service.settings() | {"page_size": 20}

    def files(self):
        return {".env": self.service.env(self.collection)}

    def holds(self):
        owned = (title for title in self.service.titles.values() if any(title.copies.values()))
        return {title.id: title.metadata.get("title", f"Title {title.number}") for title in owned}

    def add(self, random):
        self.service.change(*self.service.stock(1, at=random.choice([None, 0])))

    def revise(self, key, title):
        self.service.change(self.service.titles[key], listing={"title": title}, metadata={"title": title})

    def delete(self, key, random):
        random.choice([self.service.weed, self.service.remove])(self.service.titles[key])


class Marc(Collection):
    collection, is_prompt = "catalogue", True

    def __init__(self, sandbox, random):
        self._titles, self._made = {}, 0
        self.is_cut = False
        for _ in range(4):
            self.add(random)

    def table(self):
        return {"kind": "marc", "files": "bibs.mrc"}

    def files(self):
        export = b"".join(bib(*pair) for pair in self._titles.items())
        return {"bibs.mrc": export[:-100] if self.is_cut else export}

    def holds(self):
        return dict(self._titles)

    def add(self, random):
        self._made += 1
        self._titles[f"bib{self._made}"] = new_title(random)

    def revise(self, key, title):
        self._titles[key] = title

    def delete(self, key, random):
        del self._titles[key]
