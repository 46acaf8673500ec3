"""Recorded runs, what is needed to tell a short search, and ids that are never used twice."""

from peewee import (
    BigAutoField,
    BigIntegerField,
    Database,
    DoubleField,
    IntegerField,
    Model,
    SqliteDatabase,
    TextField,
)
from playhouse.migrate import SchemaMigrator


class Run(Model):
    id = BigAutoField()
    started_at = DoubleField()
    ended_at = DoubleField(null=True)
    exit_code = IntegerField(null=True)
    reason = TextField(null=True)
    recipe = TextField()
    searches = TextField(null=True)

    class Meta:
        table_name = "runs"


class RetiredId(Model):
    target_id = BigIntegerField(primary_key=True)

    class Meta:
        table_name = "retired_ids"


STEPS = [
    "ALTER TABLE companies ADD phone_extension TEXT",
    "ALTER TABLE yp_targets ADD listed INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE yp_targets ADD odd_answers INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE yp_targets ADD scope TEXT",
    "CREATE INDEX claim_order_in_scope ON yp_targets "
    "(scope, status, priority DESC, not_before DESC, id) WHERE scope IS NOT NULL",
    # Only a search that can go on needs the count. Its pages so far are taken to have been full.
    "UPDATE yp_targets SET listed = 30 * page_current "
    "WHERE page_current > 0 AND (outcome IS NULL OR outcome != 'complete')",
    # Searches that were called complete with most of a page or more unread.
    "UPDATE yp_targets SET status = 'FAILED', outcome = 'short', listed = 30 * page_current, "
    "last_error = 'the list ended before the count that the site gave' "
    "WHERE outcome = 'complete' AND found < site_total AND 30 * page_current + 15 < site_total",
    "INSERT INTO dead_letters (target_id, outcome, errors, created_at) "
    "SELECT id, outcome, '[]', finished_at FROM yp_targets "
    "WHERE status = 'FAILED' AND outcome = 'short'",
]

# AUTOINCREMENT would do the same, but adding it means copying the table and all that refer to it.
RETIRE_IDS = """
CREATE TRIGGER retire_id AFTER DELETE ON yp_targets
WHEN old.id > (SELECT COALESCE(MAX(id), 0) FROM yp_targets)
BEGIN INSERT OR IGNORE INTO retired_ids VALUES (old.id); END
"""


def up(migrator: SchemaMigrator, database: Database) -> None:
    with database.bind_ctx([Run, RetiredId]):
        database.create_tables([Run, RetiredId])
    for step in STEPS:
        database.execute_sql(step)
    if isinstance(database, SqliteDatabase):  # a sequence never goes back
        database.execute_sql(RETIRE_IDS)
