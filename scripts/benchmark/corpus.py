"""Result pages that cost little to serve: a few models, each copy with ypids of its own."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.practice import pages
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.site import Exchange, PracticeSite
from scrape_yp.sources.yellowpages import urls

PAGES_A_SEARCH = 20

_PLACE = "Austin, TX"
_LOCATION = b'"location":{"city":"Austin","state":"TX"}'  # a search whose place changes is doubted
_COUNT_GOES_HERE = b"Showing?"


class _Model:
    """A page that has a next one, and the name of each business on it, by ypid."""

    def __init__(self, body: bytes, names: dict[str, str]) -> None:
        self.names = names
        marked = re.sub(rf"\b({'|'.join(names)})\b".encode(), rb"\1\000", body)
        marked = re.sub(rb"Showing \d+-\d+ of \d+", _COUNT_GOES_HERE, marked)
        marked = re.sub(rb'"location"\s*:\s*\{[^{}]*\}', _LOCATION, marked)
        self._pieces = marked.split(b"\0")
        self._last_pieces = re.sub(rb'(class|rel)="next', rb'\1="last', marked).split(b"\0")

    def copy(self, number: int) -> bytes:
        """With `number` at the end of every ypid, and the pager of its place in a search."""
        before = number % PAGES_A_SEARCH * urls.PAGE_SIZE
        end, total = before + urls.PAGE_SIZE, PAGES_A_SEARCH * urls.PAGE_SIZE
        body = (b"%05d" % number).join(self._last_pieces if end == total else self._pieces)
        return body.replace(_COUNT_GOES_HERE, b"Showing %d-%d of %d" % (before + 1, end, total), 1)


@dataclass(frozen=True, slots=True)
class Corpus:
    first_pages: list[str]
    numbers: dict[str, int]  # of every page, by path
    models: list[_Model]

    def truth(self) -> dict[str, str]:
        """The name of every business, by ypid."""
        return {
            f"{ypid}{number:05}": name
            for number in self.numbers.values()
            for ypid, name in self.models[number % len(self.models)].names.items()
        }

    def serve(self, exchange: Exchange) -> None:
        if (number := self.numbers.get(exchange.path)) is None:
            return exchange.send(exchange.healthy())
        body = self.models[number % len(self.models)].copy(number)
        return exchange.send(pages.Reply(200, body))


@contextmanager
def served(page_count: int) -> Iterator[tuple[Corpus, PracticeSite]]:
    """The models are the real pages in the folder SAVED_PAGES, or else the practice directory's."""
    trades = [f"trade {n}" for n in range(page_count // PAGES_A_SEARCH)]
    directory = Directory(trades, [_PLACE], PAGES_A_SEARCH * urls.PAGE_SIZE)
    searches = [search.path for search in directory.searches()]
    paths = [urls.page_path(search, n + 1) for search in searches for n in range(PAGES_A_SEARCH)]
    saved = os.environ.get("SAVED_PAGES")
    models = _saved_models(Path(saved)) if saved else _practice_models(directory, searches[0])
    corpus = Corpus(searches, {path: number for number, path in enumerate(paths)}, list(models))
    with PracticeSite(directory) as site:
        site.break_(corpus.serve)
        yield corpus, site


def _saved_models(folder: Path) -> Iterator[_Model]:
    for name, page in json.loads((folder / "expected.json").read_text()).items():
        if page["kind"] == "results" and page["has_next"]:
            names = {company["ypid"]: company["name"] for company in page["companies"]}
            yield _Model((folder / name).read_bytes().decode(errors="replace").encode(), names)


def _practice_models(directory: Directory, search: str) -> Iterator[_Model]:
    for n in range(5):
        ypids = directory.results(search)[n * urls.PAGE_SIZE :][: urls.PAGE_SIZE]
        body = pages.respond(directory, urls.page_path(search, n + 1)).body
        yield _Model(body, {ypid: directory.listed(ypid).name for ypid in ypids})
