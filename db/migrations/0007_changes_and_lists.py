"""What changed and what is gone, contacts to leave out, and a crawl that has a goal."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE companies ADD changes TEXT",
    "ALTER TABLE companies ADD changed_at DOUBLE PRECISION",
    "ALTER TABLE companies ADD gone_at DOUBLE PRECISION",
    "ALTER TABLE companies ADD shown TEXT",
    "ALTER TABLE sightings ADD missed INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE yp_targets ADD ticket TEXT",
    "CREATE INDEX target_ticket ON yp_targets (ticket) WHERE ticket IS NOT NULL",
    "CREATE TABLE excluded (digest TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (digest, key))",
    "CREATE TABLE doubted_removals (ypid TEXT NOT NULL, field TEXT NOT NULL, "
    "refresh DOUBLE PRECISION NOT NULL, PRIMARY KEY (ypid, field))",
    "CREATE TABLE shown_fields (field TEXT NOT NULL PRIMARY KEY, "
    "refresh DOUBLE PRECISION NOT NULL)",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
