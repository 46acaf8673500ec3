"""Who leads a business, whether a domain can take mail, and what a delivery's job asked for."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

STEPS = [
    "ALTER TABLE companies ADD contact_first_name TEXT",
    "ALTER TABLE companies ADD contact_last_name TEXT",
    "ALTER TABLE companies ADD contact_title TEXT",
    "ALTER TABLE companies ADD contact_email TEXT",
    "ALTER TABLE job_targets ADD contacts BOOLEAN NOT NULL DEFAULT FALSE",
    "ALTER TABLE yp_targets ADD seeks_person BOOLEAN NOT NULL DEFAULT FALSE",
    "ALTER TABLE deliveries ADD asked TEXT",
    """CREATE TABLE mail_domains (
        domain TEXT PRIMARY KEY,
        status TEXT NOT NULL,
        checked_at DOUBLE PRECISION NOT NULL
    )""",
    "CREATE INDEX mail_domains_by_status ON mail_domains (status, checked_at)",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
