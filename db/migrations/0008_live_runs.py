"""A run's process, its progress and a way to stop it; and since when a host has had its rate."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE runs ADD process TEXT",
    "ALTER TABLE runs ADD is_asked_to_stop BOOLEAN NOT NULL DEFAULT FALSE",
    "ALTER TABLE runs ADD pages_before BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE runs ADD reached BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE runs ADD checkup TEXT",
    "ALTER TABLE hosts ADD rate_since DOUBLE PRECISION NOT NULL DEFAULT 0",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
