"""Stored contacts to leave out get the keys by which businesses are now matched with them."""

from peewee import Database
from playhouse.migrate import SchemaMigrator

from scrape_yp.leads.contact_keys import key_of


def up(migrator: SchemaMigrator, database: Database) -> None:
    place = database.param
    insert = f"INSERT INTO excluded (digest, key) VALUES ({place}, {place}) ON CONFLICT DO NOTHING"
    not_phones = "SELECT digest, key FROM excluded WHERE SUBSTR(key, 1, 1) != '+'"
    for digest, key in database.execute_sql(not_phones).fetchall():
        contact = key.removeprefix("@").removesuffix("/")
        if (respelt := key_of(contact) or contact) != contact:
            database.execute_sql(insert, (digest, key.replace(contact, respelt)))
