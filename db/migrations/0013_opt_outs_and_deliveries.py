"""Contacts that have opted out, and the businesses that each job has delivered."""

from peewee import Database, SqliteDatabase
from playhouse.migrate import SchemaMigrator

STEPS = [
    "CREATE TABLE opt_outs (key TEXT NOT NULL, contact TEXT NOT NULL, list_name TEXT NOT NULL, "
    "PRIMARY KEY (key, contact, list_name)) {NO_ROWID}",
    "CREATE TABLE deliveries (id {ID}, "
    "job_id BIGINT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE, number INTEGER NOT NULL, "
    "file TEXT NOT NULL, checksum TEXT NOT NULL, columns TEXT, crm TEXT, leads INTEGER NOT NULL, "
    "written_at DOUBLE PRECISION, UNIQUE (job_id, number))",
    "CREATE TABLE delivered (delivery_id BIGINT NOT NULL REFERENCES deliveries (id) "
    "ON DELETE CASCADE, ypid TEXT NOT NULL, PRIMARY KEY (delivery_id, ypid)) {NO_ROWID}",
    "CREATE INDEX delivered_business ON delivered (ypid)",
    # The same expression as in `db/lists/merges.py`, or its queries could not use the index.
    "CREATE INDEX company_premises ON companies "
    "((SUBSTR(zip, 1, 5) || SUBSTR(street, 1, 3) || LOWER(SUBSTR(name, 1, 3))))",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    is_sqlite = isinstance(database, SqliteDatabase)
    id_ = "INTEGER PRIMARY KEY AUTOINCREMENT" if is_sqlite else "BIGSERIAL PRIMARY KEY"
    for step in STEPS:
        database.execute_sql(step.format(ID=id_, NO_ROWID="WITHOUT ROWID" * is_sqlite))
