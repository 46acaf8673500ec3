"""The evidence on which a contact is a business's, and on which a business is gone."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE companies ADD other_contacts TEXT",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
