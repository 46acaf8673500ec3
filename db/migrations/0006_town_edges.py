"""Searches that stop at their town's edge, and those that the site placed in another town."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

from scrape_yp.leads.zips import letters

STEPS = [
    "ALTER TABLE yp_targets ADD edge TEXT",
    "ALTER TABLE yp_targets ADD is_a_check BOOLEAN NOT NULL DEFAULT FALSE",
    "ALTER TABLE yp_targets ADD own_listed INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE yp_targets ADD from_elsewhere INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE yp_targets ADD misplaced BOOLEAN NOT NULL DEFAULT FALSE",
    "CREATE INDEX target_edge ON yp_targets (edge, is_a_check, outcome) WHERE edge IS NOT NULL",
    "CREATE INDEX target_misplaced ON yp_targets (id) WHERE misplaced",
    "DROP INDEX target_elsewhere",
    "CREATE TABLE unordered_categories (slug TEXT NOT NULL PRIMARY KEY, shown_by TEXT NOT NULL)",
]


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
    query = "SELECT id, place, resolved_place FROM yp_targets WHERE place != resolved_place"
    for id_, place, resolved in database.execute_sql(query).fetchall():
        if place and letters(place) != letters(resolved):
            database.execute_sql(f"UPDATE yp_targets SET misplaced = TRUE WHERE id = {id_:d}")
