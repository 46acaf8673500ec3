"""What opt-outs and earlier deliveries add to the export of one job from the large database."""

import shutil
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.jobs import deliveries, jobs
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Cursor, Outcome, Scope
from scrape_yp.settings import Settings
from scripts.benchmark import big_database
from scripts.benchmark.commands import timed

LEADS, OPT_OUTS, DELIVERED = 1000, 300_000, 100_000
_RUNS = 5


def measure(scratch: Path) -> Iterator[str]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    data, file = str(folder / "data"), folder / "opted-out.csv"
    shutil.copytree(big_database.settings_for(scratch).data_dir, data)
    job_id = _make_job(data)
    export = "export", f"{folder}/leads.xlsx", "--job=acme", "--for=client"
    yield f"export of {LEADS:,} leads: {timed(data, *export, runs=_RUNS)}"

    stored = (listing.company for listing in islice(big_database.listings(seed=0), 0, None, 9))
    contacts = (
        (each.phone, f"someone{n}@gmail.com", f"info@{each.domain or f'{n}.example'}")
        for n, each in enumerate(islice(stored, OPT_OUTS // 3))
    )
    file.write_text("".join(f"{contact}\n" for three in contacts for contact in three))
    yield f"opt-out of {OPT_OUTS:,} contacts: {timed(data, 'opt-out', str(file))}"
    yield f"opt-out of one more: {timed(data, 'opt-out', 'joe@joes.example')}"
    with open_file(Settings(data_dir=data).database, None) as database:
        ids = range(1, big_database.SIZE, big_database.SIZE // DELIVERED)
        values = {"checksum": "", "columns": None, "crm": None, "asked": None, "leads": DELIVERED}
        made = deliveries.record(database, file, ids, job_id=job_id, number=1, **values)
        deliveries.mark_written(database, made)
    yield f"the export, with those and {DELIVERED:,} delivered: {timed(data, *export, runs=_RUNS)}"
    yield f"a delivery of the same: {timed(data, 'deliver', 'acme', f'{folder}/new.xlsx')}"
    shutil.rmtree(folder)


def _make_job(data: str) -> int:
    """Its search lists businesses from all over the database. Returns its id."""
    timed(data, "add", "--job=acme", "-croofers", "-lAustin, TX")
    with open_file(Settings(data_dir=data).database, None) as database:
        (job,) = jobs.every(database)
        scope = Scope(job.id, jobs.put_first(database, job.id))
        queue = Queue(database, "benchmark", "127.0.0.1", scope)
        claim, size = queue.claim(), big_database.SIZE
        assert claim is not None
        page = list(islice(big_database.listings(seed=0), 0, size, size // LEADS))
        big_database.save(queue, claim, page, Cursor(1, claim.path, outcome=Outcome.COMPLETE))
    return job.id
