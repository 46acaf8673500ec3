"""Running the real program, in a folder of its own, against a loopback site."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg
from msgspec.structs import asdict

from scrape_yp.db import page_writes
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import choose
from scrape_yp.db.models import Target
from scrape_yp.db.records import Cursor
from scrape_yp.leads.company import COMPANY_FIELDS, Listing
from scrape_yp.leads.filters import Filter
from scrape_yp.practice.drill.subject import is_running
from scrape_yp.targets.request import Request
from tests import forked_workers, forking

ROOT = Path(__file__).parents[1]
NO_EXTRAS = str(ROOT / "tests/no_extras")
PLUMBERS = ("-c", "plumbers", "-l", "Austin, TX")
FIRST_PAGE = "/austin-tx/plumbers"
ALL_FOUR = ("-c", "plumbers", "-c", "Bar & Grills", "-l", "Austin, TX", "-l", "Round Rock, TX")

QUICK = {
    "workers": 1,
    "rate": 60_000,
    "retry_base_delay": 0.01,
    "retry_max_delay": 0.05,
    "breaker_reset_timeout": 0.05,
    "cooldown_default": 0.2,
    "give_up_after": 60,
    "dns_servers": "127.0.0.1:9",
}


def page(number, search=FIRST_PAGE):
    return search if number == 1 else f"{search}?page={number}"


# Python itself would only print the error, and the test would go on without its fault.
_IMPORT_OR_DIE = """
try:
    import injected
except Exception:
    import os, traceback
    traceback.print_exc()
    os._exit(70)
"""


def until(condition, timeout=40):
    """Wait for a true value and return it, or fail."""
    deadline = time.monotonic() + timeout
    while True:
        before = time.monotonic()
        if value := condition():
            return value
        assert before < deadline, "gave up waiting"
        time.sleep(min(0.01 + 4 * (time.monotonic() - before), 0.1))  # leave the cores to others


def closed_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def race(setup, work, argument):
    """Four processes run `setup`, then `work` all at once. Returns the numbers that they print."""
    script = f"import sys\n{setup}\nprint(flush=True); sys.stdin.read()\n{work}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", script, argument]
    racers = [subprocess.Popen(command, cwd=ROOT, **pipes) for _ in range(4)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.close()
    printed = [int(word) for racer in racers for word in racer.stdout.read().split()]
    assert [racer.wait() for racer in racers] == [0] * 4
    return printed


def save_page(queue, claim, *found, number=1, outcome=None):
    """Commit a page of these companies, as a worker does. Returns the claim."""
    listings = [Listing(company, rank) for rank, company in enumerate(found, 1)]
    cursor = Cursor(number, f"/next?page={number + 1}", newly_found=len(found), outcome=outcome)
    with queue.checkpoint(claim, cursor) as advanced:
        page_writes.save(queue.database, queue.host, advanced, "url", listings, {})
    return advanced


def target_ids(database, *paths):
    return database.column(Statement(Target.select(Target.id).where(Target.path.in_(paths))))


def stored_leads(database, searches=None, filters=None):
    return list(lead_queries.stream(database, choose(database, searches, filters or Filter())))


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


class Run:
    """The program in the background, as the leader of its own process group."""

    def __init__(self, command, folder, name, env, *, forked, **options):
        self._out, self._err = folder / f"{name}.out", folder / f"{name}.err"
        with self._out.open("wb") as out, self._err.open("wb") as err:
            options = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err, **options}
            self.process = (
                forking.Forked(command, folder, env, self._out, self._err)
                if forked
                else subprocess.Popen(
                    command, cwd=folder, env=env, start_new_session=True, **options
                )
            )
        self.pid = self.process.pid

    @property
    def text(self):
        return "".join(file.read_text("utf-8", "replace") for file in (self._out, self._err))

    def workers(self):
        return list(filter(_is_a_worker, psutil.Process(self.pid).children()))

    def signal_group(self, number):
        os.killpg(self.pid, number)

    def kill_all(self):
        """Fails if it has ended by itself, since the test would then have killed nothing."""
        assert self.process.poll() is None, self.text
        self.stop()

    def stop(self):
        if self.process.poll() is not None:
            return
        # A forked process is gone a moment before we are told so.
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            workers = self.workers()
            self.process.kill() if os.name == "nt" else self.signal_group(signal.SIGKILL)
            self.process.wait()
            until(lambda: not any(map(is_running, workers)))

    def wait(self, timeout=90):
        code = self.process.wait(timeout)
        result = Result(code, self._out.read_text("utf-8"), self._err.read_text("utf-8"))
        assert "Traceback" not in result.text, result.text
        return result


def _is_a_worker(child):
    with suppress(psutil.NoSuchProcess):
        # Windows forks nothing, and under Wine a process's name cannot be read.
        return is_running(child) and (os.name == "nt" or child.name() != forked_workers.TEMPLATE)


def _variables(settings):
    return {f"SCRAPE_YP_{name.upper()}": str(value) for name, value in settings.items()}


class Program:
    def __init__(self, folder, site):
        self.folder = folder
        self.site = site
        self.data = folder / "data"
        self.database = self.data / "scrape-yp.db"
        self.settings = {**QUICK, "base_url": site.url, "overture_url": f"{site.url}/no/store.json"}
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("SCRAPE_YP_")}
        self.is_cold = False  # whether every command gets new interpreters
        self._runs = []
        self._last_migration = None  # that the latest command knows

    def start(self, *arguments, script="run.py", popen=None, cold=False, **settings):
        """It is forked, unless it is to be `cold` or the test has a say in how Python starts."""
        is_special = cold or self.is_cold or popen or script != "run.py"
        forked = forking.IS_POSSIBLE and not is_special
        command = [sys.executable, str(ROOT / script), *map(str, arguments)]
        tree = (ROOT / script).parent if Path(script).name == "run.py" else ROOT
        chosen = self.settings | settings
        if tree != ROOT:  # a released program, which has only the directory
            chosen = {k: v for k, v in chosen.items() if k not in ("overture_url", "dns_servers")}
        env = self.env | _variables(chosen)
        if not re.search("postgres|private|dbname", f"{arguments} {env.get('SCRAPE_YP_DB')}"):
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), NO_EXTRAS]))
        self._last_migration = max(tree.glob("db/migrations/0*.py")).stem
        name = f"run{len(self._runs)}"
        self._runs.append(Run(command, self.folder, name, env, forked=forked, **popen or {}))
        return self._runs[-1]

    def run(self, *arguments, expect=0, **options):
        result = self.start(*arguments, **options).wait()
        assert result.code == expect, result.text
        return result

    def inject(self, source, *, cold=True):
        """Run `source` at the start of every Python process of later commands.

        Unless it is `cold`, it runs after our imports, and the workers inherit its effects.
        """
        self.is_cold |= cold
        (self.folder / "hooks").mkdir()
        (self.folder / "hooks/injected.py").write_text(source)
        (self.folder / "hooks/sitecustomize.py").write_text(_IMPORT_OR_DIE)
        paths = str(self.folder / "hooks"), self.env.get("PYTHONPATH")
        self.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    def sql(self, query, *values):
        """The rows. Any error is raised, after waiting for a command that is making the tables."""
        until(lambda: all(run.process.poll() is not None for run in self._runs) or self.is_made())
        return self._rows(query, values)

    def is_made(self):
        """Whether there is a database with every migration that the latest command knows."""
        query = "SELECT 1 FROM schema_migration WHERE name = ?"
        try:
            return bool(self._rows(query, [self._last_migration]))
        except (sqlite3.OperationalError, psycopg.errors.UndefinedTable):
            return False

    def _rows(self, query, values):
        if self._is_on_a_server():
            with psycopg.connect(self.settings["db"]) as connection:
                return connection.execute(query.replace("?", "%s"), values).fetchall()
        usual = Path(self.settings.get("data_dir", self.data), self.database.name)
        uri = f"{(self.folder / self.settings.get('db', usual)).as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            return connection.execute(query, values).fetchall()

    def _is_on_a_server(self):
        return str(self.settings.get("db")).startswith("postgres")

    def targets(self, columns):
        return self.sql(f"SELECT {columns} FROM yp_targets ORDER BY id")

    def holder_of(self, path=FIRST_PAGE):
        query = "SELECT pid FROM yp_targets t JOIN workers w ON w.id = claimed_by WHERE path = ?"
        return until(lambda: self.sql(query, path))[0][0]

    def progress(self):
        return json.loads(self.run("progress", "--json").out)

    def exported(self, *arguments):
        lines = self.run("export", "-", "--format", "jsonl", *arguments).out.split("\n")
        return [json.loads(line) for line in lines if line]

    def asked(self):
        """The pages that the site was asked for, without robots.txt and tests of the host."""
        requests = list(self.site.requests)
        return [r.path for r in requests if r.path != "/robots.txt" and not r.is_reload]

    def assert_has_truth(self, *paths, **asked):
        """The check that every crawl ends on: the site's own truth, each row once."""
        directory = self.site.directory
        searches = [s for s in directory.searches() if not paths or s.path in paths]
        assert {search.path for search in searches} >= set(paths)
        lookups = Request(**asked).lookups
        truth = [asdict(c) for _, c in sorted(directory.truth(searches, lookups).items())]
        rows = [{name: row[name] for name in COMPANY_FIELDS} for row in self.exported()]
        assert sorted(rows, key=lambda row: row["ypid"]) == json.loads(json.dumps(truth))
        pages = sum(-(-len(directory.results(search.path)) // 30) for search in searches)
        pages += sum(directory.needs_its_page(row["ypid"], lookups) for row in truth)
        assert self.sql("SELECT SUM(value) FROM counters WHERE name = 'pages'") == [(pages,)]
        self.assert_is_sound()

    def assert_is_sound(self):
        """PostgreSQL writes its own files, so only SQLite's can be harmed by what we do."""
        if not self._is_on_a_server():
            assert self.sql("PRAGMA integrity_check") == [("ok",)]
            assert self.sql("PRAGMA foreign_key_check") == []

    def close(self):
        """A command that was killed, or never waited for, must not have crashed either."""
        for run in self._runs:
            run.stop()
        for run in self._runs:
            assert "Traceback" not in run.text, run.text
