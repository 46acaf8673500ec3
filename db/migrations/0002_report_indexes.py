"""Indexes that spare a report on a million targets from reading the whole table."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

# A query uses a partial index only if it repeats the condition. They are in `db.overview`.
INDEXES = {
    "target_census": "(status, outcome, kind)",
    "target_retries": "(status, not_before) WHERE last_error IS NOT NULL",
    "target_short": "(id) WHERE outcome = 'complete' AND found < site_total",
    "target_elsewhere": "(id) WHERE "
    "SUBSTR(resolved_place, LENGTH(resolved_place) - 3) != SUBSTR(place, LENGTH(place) - 3)",
}


def up(migrator: SchemaMigrator, database: Database) -> None:
    for name, definition in INDEXES.items():
        database.execute_sql(f"CREATE INDEX {name} ON yp_targets {definition}")
