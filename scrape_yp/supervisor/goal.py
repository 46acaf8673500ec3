"""Steering a crawl to `--limit` with the fewest requests.

Its workers make no request without a ticket. One is given only if the goal would be out of reach
even if all that is under way went as well as it could, so none is spent in vain.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from scrape_yp.db import counters, runs, tickets
from scrape_yp.db.choice import choose
from scrape_yp.db.connection import Database
from scrape_yp.db.overview import Ids
from scrape_yp.db.records import Kind
from scrape_yp.errors import LockBusy
from scrape_yp.leads.filters import Filter
from scrape_yp.sources import directory
from scrape_yp.worker.messages import Share

_BUSIEST_SHARE = 0.2  # of one core


@dataclass(frozen=True, slots=True)
class Goal:
    """`only.limit` businesses that pass `only`, among those that these searches, or any, find."""

    searches: Ids
    only: Filter


class Steering:
    def __init__(
        self, goal: Goal, share: Share, database: Database, run_id: int, workers: int
    ) -> None:
        assert goal.only.limit is not None
        assert share.ticket is not None
        self._goal, self._limit = goal, goal.only.limit
        self._database, self._run_id = database, run_id
        self._tickets = tickets.Tickets(database, share.ticket, share.scope)
        self._at_once = 2 * workers
        self._next_look = 0.0
        self._headway = self._noted = -1
        self._rows: list[int] = []  # the ids of the businesses that pass
        self._hopefuls: list[int] | None = None  # of those that may, once their pages are read

    def is_reached(self) -> bool:
        """Whether enough businesses pass, and each has had its follow-ups. If not, steer."""
        if time.monotonic() < self._next_look:
            return False
        under_way = self._tickets.under_way()  # before the count, which may overtake it
        if (headway := counters.headway(self._database)) != self._headway:
            self._rows, self._hopefuls = self._passing(self._goal.only), None
            self._headway = headway
        is_full = len(self._rows) == self._limit
        if is_full and not self._tickets.has_follow_ups(self._rows):
            return True
        room = self._at_once - under_way.lists - under_way.pages
        with suppress(LockBusy):  # it is done on the next call
            if self._noted != len(self._rows):
                runs.note_reached(self._database, self._run_id, len(self._rows))
                self._noted = len(self._rows)
            if is_full:
                self._tickets.give_for(self._rows, room)
            else:
                self._steer(under_way, room)
        return False

    def _steer(self, under_way: tickets.UnderWay, room: int) -> None:
        at_best = under_way.visits + under_way.pages + under_way.lists * directory.PAGE_SIZE
        short = self._limit - len(self._rows) - at_best
        if min(short, room) <= 0:
            return
        most = {
            Kind.DETAIL: min(short, room),
            Kind.SEARCH: min(-(-short // directory.PAGE_SIZE), room),
        }
        # A business's own page gives one lead at most. So a list that, with the websites on it,
        # gives one or more is the better buy.
        lists = tickets.pages_listed(self._database, self._goal.searches)
        for_free = tickets.without_page(self._database, self._rows)
        if for_free < lists <= for_free + under_way.visits:
            return  # the visits will tell
        ways: list[Callable[[], int]] = [
            lambda: self._tickets.give(Kind.SEARCH, most[Kind.SEARCH]) or under_way.lists,
            lambda: self._give_to_hopefuls(most[Kind.DETAIL]),
        ]
        if not any(give() for give in (ways if for_free >= lists else ways[::-1])):
            # Pages that an earlier command queued, and this one's filters have no use for.
            self._tickets.give(Kind.DETAIL, 0 if at_best else 1)

    def _give_to_hopefuls(self, most: int) -> int:
        if self._hopefuls is None:
            self._hopefuls = self._passing(self._goal.only.known_from_cards())
        return self._tickets.give_for(self._hopefuls, most)

    def _passing(self, only: Filter) -> list[int]:
        """Each count puts the next look off, in proportion to what it cost."""
        start = time.monotonic()
        ids = list(choose(self._database, self._goal.searches, only).ids)
        self._next_look = max(self._next_look, start) + (time.monotonic() - start) / _BUSIEST_SHARE
        return ids
