"""Stored jobs, in place of the lookups, marks and tickets that were written on shared searches.

The last run's searches become a job with that run's filters and layout. The other searches, and any
lookups that differ from that run's, become one job for each filter that they were asked for with.
"""

import json
import time
from collections import defaultdict
from typing import Any

from peewee import Database, SqliteDatabase
from playhouse.migrate import SchemaMigrator

Json = dict[str, Any]
Lookups = dict[int, set[str]]  # for each search of a job

LOOKUPS = ("details", "websites", "emails")
TIME, NO = "DOUBLE PRECISION", "BOOLEAN NOT NULL DEFAULT FALSE"
OF_JOB = "job_id BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE"
BEFORE = [
    "CREATE TABLE jobs (id {ID}, name TEXT NOT NULL UNIQUE, key TEXT, definition TEXT NOT NULL, "
    "follow_up_filter TEXT NOT NULL, page_limit INTEGER, rank BIGINT NOT NULL DEFAULT 0, "
    f"is_queued {NO})",
    f"CREATE TABLE readings (id {{ID}}, {OF_JOB}, began {TIME} NOT NULL, ended {TIME}, "
    f"is_refresh {NO}, older_than {TIME})",
    "CREATE INDEX reading_job ON readings (job_id)",
    f"CREATE TABLE job_targets ({OF_JOB}, "
    "target_id BIGINT NOT NULL REFERENCES yp_targets (id) ON DELETE CASCADE, "
    f"is_named {NO}, details {NO}, websites {NO}, emails {NO}, PRIMARY KEY (job_id, target_id))",
    "CREATE INDEX target_jobs ON job_targets (target_id)",
    "ALTER TABLE runs ADD job_id BIGINT",
    "ALTER TABLE yp_targets RENAME lap TO reading_number",
    "ALTER TABLE yp_targets RENAME refreshed_at TO reading_began",
    f"ALTER TABLE yp_targets ADD saved_at {TIME}",
    "UPDATE yp_targets SET saved_at = COALESCE(finished_at, heartbeat_at, not_before) "
    "WHERE page_current > 0",
    "ALTER TABLE sightings RENAME lap TO reading_number",
    f"ALTER TABLE sightings ADD first_seen {TIME} NOT NULL DEFAULT 0",
    f"ALTER TABLE sightings ADD missed_at {TIME}",
    "UPDATE sightings SET (first_seen, missed_at) = "
    "(SELECT first_seen, gone_at FROM companies c WHERE c.ypid = sightings.ypid)",
    "DROP INDEX claim_order",
    "DROP INDEX claim_order_in_scope",
    "DROP INDEX target_ticket",
    "UPDATE yp_targets SET priority = CASE WHEN kind = 'search' THEN 0 ELSE -2 END "
    "WHERE priority != 0",
]
AFTER = [
    *(f"ALTER TABLE yp_targets DROP COLUMN {name}" for name in (*LOOKUPS, "scope", "ticket")),
    "ALTER TABLE runs DROP COLUMN searches",
    "CREATE INDEX claim_order ON yp_targets (status, source, priority DESC, not_before DESC, id)",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    is_sqlite = isinstance(database, SqliteDatabase)
    id_ = "INTEGER PRIMARY KEY AUTOINCREMENT" if is_sqlite else "BIGSERIAL PRIMARY KEY"
    for step in BEFORE:
        database.execute_sql(step.replace("{ID}", id_))
    for run_id, stored in _run(database, "SELECT id, recipe FROM runs").fetchall():
        recipe = json.loads(stored)
        recipe |= {"filters": recipe.pop("only", {}), "is_only": bool(recipe.pop("scope", None))}
        _run(database, "UPDATE runs SET recipe = ? WHERE id = ?", json.dumps(recipe), run_id)
    _make_jobs(database)
    for step in AFTER:
        database.execute_sql(step)


def _make_jobs(database: Database) -> None:
    query = (
        f"SELECT id, path, {', '.join(LOOKUPS)} FROM yp_targets WHERE kind = 'search' ORDER BY id"
    )
    ids, by_filter = {}, defaultdict[str, Lookups](lambda: defaultdict(set))
    for id_, path, *filters in _run(database, query).fetchall():
        ids[path] = id_
        for lookup, stored in zip(LOOKUPS, filters, strict=True):
            if stored:
                by_filter[stored][id_].add(lookup)
    placed = {id_ for lookups in by_filter.values() for id_ in lookups}
    placed |= _from_last_run(database, ids, by_filter)
    for stored, lookups in by_filter.items():
        if lookups:
            _store(database, lookups, {"filters": json.loads(stored)}, stored)
    if rest := {id_: set[str]() for id_ in ids.values() if id_ not in placed}:
        _store(database, rest, {}, "{}")


def _from_last_run(
    database: Database, ids: dict[str, int], by_filter: dict[str, Lookups]
) -> set[int]:
    """Takes the run's lookups out of `by_filter`. Returns the ids of its searches."""
    runs = _run(database, "SELECT id, recipe, searches FROM runs ORDER BY id").fetchall()
    if not runs:
        return set()
    run_id, stored, paths = runs[-1]
    recipe = json.loads(stored)
    named = [ids[path] for path in json.loads(paths or "[]") if path in ids]
    if not named:
        return set()
    # The run gave its follow-up filter to all its searches. A later `add` may have replaced some.
    narrowing = max(by_filter, key=lambda f: len(by_filter[f].keys() & named), default="{}")
    lookups = {id_: by_filter[narrowing].pop(id_, set()) for id_ in named}
    layout = {"columns": recipe.get("columns"), "crm": recipe.get("crm")}
    filters = {**recipe["filters"], "seen_since": None}
    job_id = _store(database, lookups, {"filters": filters, **layout}, narrowing)
    _run(database, "UPDATE runs SET job_id = ? WHERE id = ?", job_id, run_id)
    return set(named)


def _store(database: Database, lookups: Lookups, definition: Json, narrowing: str) -> int:
    wanted = [lookup for lookup in LOOKUPS if any(lookup in each for each in lookups.values())]
    insert = (
        "INSERT INTO jobs (name, definition, follow_up_filter, is_queued) VALUES ('', ?, ?, TRUE) "
        "RETURNING id"
    )
    ((job_id,),) = _run(database, insert, json.dumps({**definition, "lookups": wanted}), narrowing)
    link = "INSERT INTO job_targets VALUES (?, ?, TRUE, ?, ?, ?)".replace("?", database.param)
    rows = [(job_id, id_, *(lookup in each for lookup in LOOKUPS)) for id_, each in lookups.items()]
    database.cursor().executemany(link, rows)
    _run(database, "UPDATE jobs SET name = ? WHERE id = ?", _name(database, job_id), job_id)
    _wait_for_follow_ups(database, job_id)

    its_targets = "FROM yp_targets WHERE id IN (SELECT target_id FROM job_targets WHERE job_id = ?)"
    query = f"SELECT MAX(reading_began), COUNT(*) - COUNT(outcome), MAX(finished_at) {its_targets}"
    ((refresh, unfinished, finished_at),) = _run(database, query, job_id)
    ended = None if unfinished or refresh else finished_at or time.time()
    reading = "INSERT INTO readings (job_id, began, ended, is_refresh) VALUES (?, ?, ?, ?)"
    if refresh:  # it is unfinished, and what came before it is the previous reading
        _run(database, reading, job_id, 0, refresh, False)
    _run(database, reading, job_id, refresh or 0, ended, bool(refresh))
    return int(job_id)


def _wait_for_follow_ups(database: Database, job_id: int) -> None:
    """Those of its businesses that are not done, and that it asks for or is reading again."""
    listed = (
        "FROM job_targets j JOIN sightings s ON s.target_id = j.target_id "
        "JOIN companies c ON c.ypid = s.ypid JOIN yp_targets t ON {} "
        "WHERE j.job_id = ? AND t.status != 'DONE' AND (j.emails OR {} OR t.reading_number > 0)"
    )
    for join, lookup in (("t.ypid = c.ypid", "j.details"), ("t.path = c.website", "j.websites")):
        insert = "INSERT INTO job_targets (job_id, target_id) SELECT DISTINCT j.job_id, t.id"
        _run(database, f"{insert} {listed.format(join, lookup)}", job_id)


def _name(database: Database, job_id: int) -> str:
    query = (
        "SELECT {} FROM yp_targets JOIN job_targets ON target_id = id WHERE job_id = ? "
        "AND is_named GROUP BY 1 ORDER BY MIN(id)"
    )
    trades, places = (
        [value for (value,) in _run(database, query.format(column), job_id)]
        for column in ("category", "place")
    )
    where = places[0] if len(places) == 1 else f"{len(places):,} places"
    wanted = f"{trades[0]}{' and others' * (len(trades) > 1)} in {where}"[:90]
    taken = {name.casefold() for (name,) in _run(database, "SELECT name FROM jobs")}
    names = [wanted, *(f"{wanted} {number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name.casefold() not in taken)


def _run(database: Database, query: str, *values: object) -> Any:
    return database.execute_sql(query.replace("?", database.param), values)
