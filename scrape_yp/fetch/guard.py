"""Keeping requests for strangers' URLs out of the user's own network."""

import re
import socket
import string
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit, urlunsplit

from scrape_yp.leads.urls import ascii_host
from scrape_yp.resilience.errors import NetworkError

Address = IPv4Address | IPv6Address

_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_LONGEST_URL = 4000
_UNICAST_V6, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Ranges that `is_global` passes, in some versions of Python.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")))


class OffLimits(Exception):
    """The URL is not one that we ask for. The message says why."""


class UnknownHost(NetworkError):
    """DNS gave no address for the name."""


def spelled_out(url: str) -> str:
    """The URL in a form that every parser reads alike, so that curl goes where we have checked."""
    try:
        parts = urlsplit(url)
        host, port = _plain_host(parts.hostname or ""), parts.port
        path, query = (quote(text, string.punctuation) for text in (parts.path, parts.query))
    except ValueError:
        raise OffLimits("it leads to something that is not a web page") from None
    if parts.scheme not in ("http", "https") or parts.username is not None:
        raise OffLimits("it leads to something that is not a public web page")
    if len(url) > _LONGEST_URL:
        raise OffLimits(f"the link is over {_LONGEST_URL:,} characters long")
    is_usual = port in (None, 443 if parts.scheme == "https" else 80)
    return urlunsplit(
        (parts.scheme, host if is_usual else f"{host}:{port}", path or "/", query, "")
    )


class Guard:
    def __init__(self, allowed_networks: Sequence[str]) -> None:
        self._allowed = [ip_network(network, strict=False) for network in allowed_networks]

    def addresses(self, url: str, *, proxied: bool) -> list[Address]:
        """The IP addresses of a `spelled_out` URL's host. Raises `OffLimits` if any is private.

        Behind a proxy nothing is looked up, so a host's name gives an empty list.
        """
        host = urlsplit(url).hostname or ""
        if number := _as_number(host):
            found = [number]
        elif proxied:
            found = [ip_address("127.0.0.1")] if f".{host}".endswith(".localhost") else []
        else:
            found = _look_up(host)
        for address in found:
            if not (is_public(address) or any(address in network for network in self._allowed)):
                raise OffLimits(f"{address} is a private address, outside allowed_networks")
        return found


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:  # how a network with no IPv4 reaches a site that has only that
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _UNICAST_V6:
            return False
    is_special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not is_special


def _plain_host(host: str) -> str:
    name = host if ":" in host else ascii_host(host).removesuffix(".")
    if number := _as_number(name):
        return f"[{number}]" if number.version == 6 else str(number)
    if not _NAME.fullmatch(name):
        raise ValueError(name)
    return name


def _as_number(host: str) -> Address | None:
    """The IP address that a host spells, if any. curl also takes forms such as 127.1."""
    try:
        return (
            IPv6Address(host.partition("%")[0])
            if ":" in host
            else ip_address(socket.inet_aton(host))
        )
    except (OSError, ValueError):
        return None


def _look_up(host: str) -> list[Address]:
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise UnknownHost("the site's name could not be looked up") from None
    return list(dict.fromkeys(ip_address(answer[4][0]) for answer in answers))
