"""`--check-emails`: after a run's requests, looking up the domains of its e-mail addresses.

Answers are stored a few hundred at a time, so the next run asks only for the rest.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from scrape_yp.app import jobs as stored_jobs
from scrape_yp.db.businesses import mail_domains
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import choose
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.mailing import EmailStatus, domain_of
from scrape_yp.option_names import option
from scrape_yp.settings import Settings
from scrape_yp.words import counted

_SAVED_AT_ONCE = 200


def emails_of_jobs(database: Database, jobs: Iterable[JobRecord]) -> Iterator[str]:
    """The e-mail addresses of the businesses that these jobs look into."""
    for job in jobs:
        searches = stored_jobs.searches_of(database, job)
        filters = replace(Filter.decode(job.follow_up_filter), exclude=())
        yield from lead_queries.emails(database, choose(database, searches, filters))


class EmailCheck:
    """One run's look-ups. `emails` is called each time, for the e-mail addresses found so far."""

    def __init__(
        self, settings: Settings, database: Database, emails: Callable[[], Iterable[str]]
    ) -> None:
        self._settings, self._database, self._emails = settings, database, emails
        self._began = database.now()
        self._domains: list[str] = []
        self.is_dns_down = False

    def look_up(self, tell: Callable[[str], None], must_stop: Callable[[], object]) -> bool:
        """Returns whether it has found any domain to be dead."""
        database, found_dead = self._database, False
        # The commonest come first, as they are the surest to show that our DNS works.
        self._domains = [d for d, _ in Counter(map(domain_of, self._emails())).most_common()]
        if not (due := mail_domains.due(database, self._domains, self._began)):
            return False
        from scrape_yp.fetch.mail_records import WITNESSES, MailRecords  # slow to import

        tell(f"Looking up {counted(len(due), 'e-mail domain')}.")
        records = MailRecords(self._settings, mail_domains.latest_working(database, WITNESSES))
        for start in range(0, len(due), _SAVED_AT_ONCE):
            if must_stop():
                break
            some = due[start : start + _SAVED_AT_ONCE]
            found = None if self.is_dns_down else records.statuses(some)
            self.is_dns_down = found is None
            mail_domains.save(database, found or dict.fromkeys(some, EmailStatus.UNKNOWN))
            found_dead |= EmailStatus.DEAD in (found or {}).values()
        return found_dead

    def lines(self) -> Iterator[str]:
        counts = Counter(mail_domains.statuses(self._database, self._domains).values())
        good, dead = counts[EmailStatus.OK], counts[EmailStatus.DEAD]
        if not self._domains:
            yield "There are no e-mail addresses to check."
            return
        told = f"Of {counted(len(self._domains), 'e-mail domain')}, {good:,} can take mail"
        if rest := len(self._domains) - good - dead:
            yield f"{told}, {dead:,} cannot, and {rest:,} will be asked again by the next run."
        else:
            yield f"{told} and {dead:,} cannot."
        if self.is_dns_down:
            yield (
                "Warning: DNS gave no records for any domain, so the fault may be ours, and none "
                f"was newly called dead. Check the connection, or {option('dns_servers')}."
            )
