"""What Overture's places have that the directory's lack, and the release that a search has read."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE companies ADD confidence DOUBLE PRECISION",
    "ALTER TABLE companies ADD brand TEXT",
    "ALTER TABLE companies ADD licences TEXT",
    "ALTER TABLE yp_targets ADD release_read TEXT",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
