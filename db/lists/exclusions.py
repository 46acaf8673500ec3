"""Lists of contacts that narrow follow-ups. They are stored, since any machine may queue one."""

from collections.abc import Sequence
from dataclasses import replace

from scrape_yp.db.engine.connection import Database, sorted_batches
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import Excluded, JobRow
from scrape_yp.leads.contact_lists import ContactList
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.packed_set import PackedSet

_OF_LIST = Excluded.digest == Parameter("digest")
_INSERT = Statement(Excluded.insert(**parameters("digest", "key")).on_conflict_ignore())
_AMONG = Statement(Excluded.select(Excluded.key).where(_OF_LIST, among(Excluded.key, "keys")))
_DIGESTS = Statement(Excluded.select(Excluded.digest).distinct())
_KEYS = Statement(Excluded.select(Excluded.key).where(_OF_LIST))
_JOBS_FILTERS = Statement(JobRow.select(JobRow.follow_up_filter))
_DROP = Statement(Excluded.delete().where(_OF_LIST))


def store(database: Database, lists: Sequence[ContactList]) -> None:
    """Store lists, before a job names them. Lists that no job names any more are dropped."""
    if not lists:
        return
    stored = (Filter.decode(text).exclude for text in database.column(_JOBS_FILTERS))
    in_use = {each.digest for of_a_job in (*stored, lists) for each in of_a_job}
    for digest in set(database.column(_DIGESTS)) - in_use:
        with database.write():
            database.change(_DROP, digest=digest)
    for each in lists:
        for batch in sorted_batches(each.keys):
            with database.write():
                database.change_many(_INSERT, ({"digest": each.digest, "key": k} for k in batch))


def with_keys(database: Database, listed: ContactList) -> ContactList:
    keys = PackedSet()
    for (key,) in database.stream(_KEYS, digest=listed.digest):
        keys.add(key)
    return replace(listed, keys=keys)


def among_stored(database: Database, listed: ContactList, keys: list[str]) -> frozenset[str]:
    return frozenset(database.column(_AMONG, digest=listed.digest, keys=keys))
