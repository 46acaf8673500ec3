"""Values that a business's own page on the directory no longer shows.

That is also how a change of markup looks. So a removal is believed only once the same refresh has
read the field on some other business's page, before or after.
"""

from scrape_yp.db.businesses import companies
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement, parameters, upsert
from scrape_yp.db.models import DoubtedRemoval, ShownField
from scrape_yp.leads import changes
from scrape_yp.leads.company import Company

_IN_REFRESH = DoubtedRemoval.refresh == Parameter("refresh")
_FORGET = Statement(DoubtedRemoval.delete().where(DoubtedRemoval.ypid == Parameter("ypid")))
_DOUBT = Statement(DoubtedRemoval.insert(**parameters("ypid", "field", "refresh")))
_SHOWN = upsert(ShownField)
_READABLE = ShownField.select(ShownField.field).where(ShownField.refresh >= Parameter("refresh"))
_BELIEVE = Statement(
    DoubtedRemoval.delete()
    .where(_IN_REFRESH, DoubtedRemoval.field.in_(_READABLE))
    .returning(DoubtedRemoval.ypid, DoubtedRemoval.field)
)


def after_page(database: Database, seen: Company, refresh: float) -> None:
    """Note the values that a re-read page has lost, and remove those that are now confirmed.

    Part of the page's checkpoint, once its business is saved.
    """
    before = companies.entries(database, [seen.ypid])[seen.ypid].page
    lost = changes.vanished(before, seen, changes.ON_PAGES)
    shown = (name for name in changes.ON_PAGES if not changes.is_blank(getattr(seen, name)))
    database.change(_FORGET, ypid=seen.ypid)
    database.change_many(
        _DOUBT, ({"ypid": seen.ypid, "field": n, "refresh": refresh} for n in lost)
    )
    database.change_many(_SHOWN, ({"field": name, "refresh": refresh} for name in shown))
    for ypid, name in database.rows(_BELIEVE, refresh=refresh):
        was = companies.entries(database, [ypid])[ypid]
        now = companies.with_findings(database, {ypid: changes.after_removal(was, name)})[ypid]
        companies.update(database, [changes.recorded(was, now, [name], database.now(), refresh)])
