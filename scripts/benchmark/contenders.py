"""The three crawlers, each run as a process in a folder of its own."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_PEERS = Path(__file__).resolve().with_name("peers")
_PEER_PYTHON = _ROOT / ".venv-peers/bin/python"  # `make bench` installs it

RUN = (sys.executable, str(_ROOT / "run.py"))


@dataclass(frozen=True, slots=True)
class Contender:
    name: str
    crawl: Sequence[str]
    export: Sequence[str]  # writes rows.jsonl, unless the crawl does

    @contextmanager
    def running(self, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
        """Its crawl, which gets kill -9 if it is still running when the block ends."""
        with (folder / "output.txt").open("ab") as output:
            process = subprocess.Popen(
                self.crawl,
                cwd=folder,
                env=environment(),
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def rows(self, folder: Path) -> list[tuple[str, str]]:
        """The ypid and the name of each row that can be read."""
        if self.export:
            subprocess.run(
                self.export, cwd=folder, env=environment(), check=True, capture_output=True
            )
        found = []
        for line in (folder / "rows.jsonl").read_bytes().splitlines():
            try:
                row = json.loads(line)
            except ValueError:  # torn by a kill
                continue
            found.append((row["ypid"], " ".join(row["name"].split())))
        return found


def contenders(base_url: str, paths: Sequence[str]) -> list[Contender]:
    first_pages = [base_url + path for path in paths]
    ours = [*RUN, f"--base-url={base_url}"]
    scrapy, crawlee = peer("with_scrapy"), peer("with_crawlee")
    unlimited = ["--workers=4", "--rate=1e9", *(f"--url={url}" for url in first_pages)]
    return [
        Contender("scrape-yp", [*ours, *unlimited], [*ours, "export", "rows.jsonl"]),
        Contender("Scrapy", [*scrapy, *first_pages], []),
        Contender("Crawlee", [*crawlee, *first_pages], crawlee),
    ]


def peer(script: str) -> list[str]:
    return [str(_PEER_PYTHON), str(_PEERS / f"{script}.py")]


def children_cpu() -> float:
    """Seconds, of the processes that have been waited for, and of all that they waited for."""
    return sum(os.times()[2:4])


def environment() -> dict[str, str]:
    """Without settings or proxies, which could lead a contender away from loopback."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SCRAPE_YP_", "CRAWLEE_")) and not name.lower().endswith("_proxy")
    }
