"""What the process that commands are forked from does once: the imports, and the tables."""

import gc
from importlib import import_module

from scrape_yp.cli.program import COMMANDS
from scrape_yp.places import zips
from scrape_yp.places.place_names import place_of

for name in COMMANDS:
    import_module(f"scrape_yp.cli.{name.replace('-', '_')}")
for name in ("scrape_yp.db.engine.postgres", "scrape_yp.export.workbook", "playhouse.migrations"):
    import_module(name)

place_of("Austin, TX 78701")
zips.county_of("78701")
gc.freeze()  # or each child would copy every page that its collector walks
