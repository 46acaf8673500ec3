"""Result pages made ahead of time, so that serving them takes next to nothing from the crawlers."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.practice import pages
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.site import Exchange
from scrape_yp.yellowpages import urls
from scrape_yp.yellowpages.text import decode

PLACE = "Austin, TX"
PAGES_A_SEARCH = 20


@dataclass(frozen=True, slots=True)
class Corpus:
    directory: Directory
    bodies: dict[str, bytes]  # by path
    names: dict[str, str]  # the truth, by ypid

    def serve(self, exchange: Exchange) -> None:
        body = self.bodies.get(exchange.path)
        exchange.send(pages.Reply(200, body) if body else exchange.healthy())


def build(page_count: int, saved: Path | None) -> Corpus:
    """From the practice directory, or from real saved pages, each copy with ypids of its own."""
    trades = [f"trade {n}" for n in range(page_count // PAGES_A_SEARCH)]
    directory = Directory(trades, [PLACE], PAGES_A_SEARCH * urls.PAGE_SIZE)
    paths = [
        urls.page_path(search.path, number)
        for search in directory.searches()
        for number in range(1, PAGES_A_SEARCH + 1)
    ]
    if saved is None:
        bodies = {path: pages.respond(directory, path).body for path in paths}
        return Corpus(directory, bodies, {ypid: c.name for ypid, c in directory.truth().items()})

    expected = json.loads((saved / "expected.json").read_text())
    models = [
        (
            decode((saved / name).read_bytes()).encode(),
            {c["ypid"]: c["name"] for c in page["companies"]},
        )
        for name, page in expected.items()
        if page["kind"] == "results" and page["has_next"]
    ]
    corpus = Corpus(directory, {}, {})
    for n, path in enumerate(paths):
        body, names = models[n % len(models)]
        body = re.sub(rf"\b({'|'.join(names)})\b".encode(), rb"\g<1>%05d" % n, body)
        if path.endswith(f"page={PAGES_A_SEARCH}"):
            body = re.sub(rb'(class|rel)="next', rb'\1="last', body)
        corpus.bodies[path] = body
        corpus.names.update({f"{ypid}{n:05}": name for ypid, name in names.items()})
    return corpus
