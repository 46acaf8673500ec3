"""Asking DNS whether domains can take mail, by RFC 5321 section 5.1 and RFC 7505."""

import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import dns.exception
import dns.name
import dns.nameserver
import dns.resolver

from scrape_yp.leads.mailing import EmailStatus
from scrape_yp.settings import Settings
from scrape_yp.settings.layers import dns_server_of

AT_ONCE = 50
WITNESSES = 3
_LONGEST_WAIT = 6.0  # seconds for one question, with its repeats
_MOST_MAIL_HOSTS = 5

OK, DEAD, UNKNOWN = EmailStatus


class MailRecords:
    """Looks up mail records, only ever for the user's own domains and their mail hosts.

    `working` are domains that have had records before. They show whether our own DNS is sound.
    """

    def __init__(self, settings: Settings, working: Sequence[str]) -> None:
        try:
            self._resolver = dns.resolver.Resolver(configure=not settings.dns_servers)
        except dns.resolver.NoResolverConfiguration:  # as on a laptop with no network
            self._resolver = dns.resolver.Resolver(configure=False)
        if servers := list(map(dns_server_of, settings.dns_servers)):
            self._resolver.nameservers = [dns.nameserver.Do53Nameserver(*each) for each in servers]
        self._resolver.lifetime = min(settings.request_timeout, _LONGEST_WAIT)
        self._with_records = list(working)

    def statuses(self, domains: Sequence[str]) -> dict[str, EmailStatus] | None:
        """Each domain's status, or None if our own DNS is down or says that no name exists.

        A domain is dead only if two look-ups say so, and our DNS is sound before and after the
        second.
        """
        found = self._look_up(domains)
        if all(status is OK for status in found.values()):
            return found
        if not self._is_sound():
            return None
        found |= self._look_up([domain for domain in domains if found[domain] is DEAD])
        return found if self._is_sound() else None

    def _look_up(self, domains: Sequence[str]) -> dict[str, EmailStatus]:
        with ThreadPoolExecutor(AT_ONCE, "dns") as threads:
            return dict(zip(domains, threads.map(self._status, domains), strict=True))

    def _is_sound(self) -> bool:
        self._with_records = list(dict.fromkeys(self._with_records))[-WITNESSES:]
        return any(
            self._ask(domain, "MX") or self._ask(domain, "A") for domain in self._with_records
        )

    def _status(self, domain: str) -> EmailStatus:
        if (records := self._ask(domain, "MX")) is None:
            return UNKNOWN
        hosts = [each.exchange for each in sorted(records, key=lambda each: each.preference)]
        usable = [host for host in hosts if host != dns.name.root] if hosts else [domain]
        status = DEAD if len(usable) <= _MOST_MAIL_HOSTS else UNKNOWN
        for host, kind in itertools.product(usable[:_MOST_MAIL_HOSTS], ("A", "AAAA")):
            if addresses := self._ask(host, kind):
                status = OK
                break
            status = UNKNOWN if addresses is None else status
        if hosts or status is OK:
            self._with_records.append(domain)
        return status

    def _ask(self, name: str | dns.name.Name, kind: str) -> list[Any] | None:
        """The name's records, which may be an empty list, or None if DNS gave no answer."""
        try:
            return list(self._resolver.resolve(name, kind, search=False))
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
            return []
        except dns.exception.DNSException:
            return None
