import csv
import json

from scrape_yp import storage
from scrape_yp.settings import Settings
from tests.lists.conftest import server, town, web  # noqa: F401


def jobs(program):
    return {job["name"]: job for job in json.loads(program.run("jobs", "--json").out)}


def ids(program, *arguments):
    return {row["ypid"] for row in program.exported(*arguments)}


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def age(program, days):
    """Make all that the jobs have done so many days older."""
    times = {
        "readings": ("began", "ended"),
        "yp_targets": ("reading_began", "saved_at", "finished_at"),
        "sightings": ("first_seen", "missed_at"),
        "companies": ("first_seen", "last_seen", "changed_at", "gone_at"),
    }
    with storage.connect(Settings(data_dir=str(program.data)), 5) as database, database.write():
        for table, names in times.items():
            changes = ", ".join(f"{name} = {name} - {days * 86400}" for name in names)
            database.engine.execute_sql(f"UPDATE {table} SET {changes}")
