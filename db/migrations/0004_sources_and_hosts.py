"""Each target's source and host, its count of salvaged listings, and the mark of a backup."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE yp_targets ADD source TEXT NOT NULL DEFAULT 'yellowpages'",
    "ALTER TABLE yp_targets ADD host TEXT",
    "ALTER TABLE yp_targets ADD salvaged INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX target_salvaged ON yp_targets (id) WHERE salvaged > 0",
    "CREATE TABLE backup_mark (made_at DOUBLE PRECISION NOT NULL PRIMARY KEY)",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
