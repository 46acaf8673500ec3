"""What the process that commands are forked from does once: the imports, tables and SQL."""

import gc
import sys
from importlib import import_module

import peewee

from scrape_yp.cli.program import COMMANDS
from scrape_yp.db.engine.statement import Statement
from scrape_yp.places import cities, zips
from scrape_yp.places.place_names import place_of
from scrape_yp.sources.overture import trades

for name in COMMANDS:
    import_module(f"scrape_yp.cli.{name.replace('-', '_')}")
sys.modules["numpy"] = None  # a plain install lacks it, and it would start threads before the forks
for name in (
    "playhouse.migrations",
    "scrape_yp.db.engine.postgres",
    "scrape_yp.db.jobs.goal",
    "scrape_yp.export.workbook",
    "scrape_yp.fetch.curl_transport",
    "scrape_yp.worker.loop",
    "scrape_yp.worker.overture.loop",
    "scrape_yp.worker.visitor.loop",
):
    import_module(name)
del sys.modules["numpy"]

place_of("Austin, TX 78701")
zips.county_of("78701")
zips.gazetteer("TX")
zips.everywhere()
cities.everywhere()
trades.names_for("plumbers")
for statement in [each for each in gc.get_objects() if type(each) is Statement]:
    for engine in (peewee.SqliteDatabase(None), peewee.PostgresqlDatabase(None)):
        statement.compiled(engine)
gc.freeze()  # or each child would copy every page that its collector walks
