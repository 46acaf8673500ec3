"""The evidence on which a business is gone."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE sightings ADD first_reading INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE sightings ADD listed_under TEXT",
    "ALTER TABLE yp_targets ADD doubt TEXT",
    "ALTER TABLE yp_targets ADD unproven INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX target_unproven ON yp_targets (id) WHERE unproven > 0",
    "UPDATE sightings SET listed_under = "
    "(SELECT resolved_place FROM yp_targets t WHERE t.id = target_id AND t.lap = sightings.lap) "
    "WHERE target_id IN (SELECT id FROM yp_targets WHERE misplaced)",
    # A reading that is under way has not been watched for repeats, but its counts show them.
    "UPDATE yp_targets SET doubt = 'repeats' "
    "WHERE kind = 'search' AND lap > 0 AND (found < listed OR stale_pages > 0)",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
