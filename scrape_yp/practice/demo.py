"""What `demo` crawls: two practice sources, a few faults, and a folder apart from real data."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.loopback_hosts import Ports, free_ports
from scrape_yp.practice.name_server import NameServer
from scrape_yp.practice.overture import Places, PracticeStore
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import NETWORKS, Websites
from scrape_yp.settings import Settings
from scrape_yp.settings.layers import Choices
from scrape_yp.system import owner_only
from scrape_yp.system.storage_errors import explained
from scrape_yp.targets.request import Request

_MARKER = "MADE-UP.txt"
_PORTS = "ports.txt"
_HOSTS = 100


@contextmanager
def staged(user: Settings, *, to_watch: bool) -> Iterator[tuple[Choices, Request]]:
    """Yield the settings and the searches to crawl."""
    folder = user.folder / "demo"
    _clear(folder)
    with _site(folder, free_ports(_HOSTS)) as (site, addresses):
        site.break_(faults.status(503), r"austin-tx/plumbers\?page=2", times=1)
        site.break_(faults.cut_short, r"austin-tx/bar-grills\?page=3", times=1)
        site.break_(faults.status(429, retry_after="1"), r"rock-tx/plumbers\?page=2", times=1)
        if to_watch:  # a search that fails, which the dashboard's Retry then mends
            site.break_(faults.status(404), r"rock-tx/bar-grills\?page=3", times=2)
        slowly = {"rate": 120, "retry_base_delay": 5} if to_watch else {}
        places = list(map(str, site.directory.places))
        unlisted = f"{site.url}/austin-tx/welders"
        request = Request(
            site.directory.categories,
            places,
            urls=[unlisted],
            emails=True,
            contacts=True,
            check_emails=True,
        )
        yield _choices(user, folder, addresses | slowly), request


@contextmanager
def staged_again(user: Settings) -> Iterator[Choices]:
    """Start the practice servers again, to resume a demo. `user` names the demo's own folder."""
    with explained(user.folder):
        ports = list(map(int, (user.folder / _PORTS).read_text().split()))
    with _site(user.folder, ports) as (_, addresses):
        yield _choices(user, user.folder, addresses | {"db": user.db})


@contextmanager
def _site(folder: Path, ports: list[int]) -> Iterator[tuple[PracticeSite, dict[str, object]]]:
    """Start the practice servers. Yields the site, and the settings that point at them all.

    The websites' ports are noted, since they are in the URLs that the crawl stores.
    """
    with Ports() as server:
        try:
            websites = Websites(server, ports)
        except OSError as error:
            raise InputError(
                f"The demo cannot open its ports: {error.strerror}. Run demo again."
            ) from None
        with explained(folder):
            (folder / _PORTS).write_text(" ".join(map(str, websites.ports)))
        towns = ["Austin, TX", "Round Rock, TX"]
        directory = Directory(["plumbers", "Bar & Grills"], towns, 70, websites)
        directory.truth()  # so that the websites of businesses that were listed earlier exist
        with PracticeSite(directory) as site, PracticeStore() as store, NameServer() as dns:
            store.publish(Places(directory).table(directory.searches()))
            addresses = {"base_url": site.url, "overture_url": store.catalogue}
            yield site, {**addresses, "dns_servers": (dns.address,)}


def _choices(user: Settings, folder: Path, others: Mapping[str, object]) -> Choices:
    """The user's other settings are left out: they could name a real database, site or proxy."""
    given = {
        "workers": user.workers,
        "transport": user.transport,
        "data_dir": str(folder),
        "budget_dir": str(folder / "budget"),
        "rate": 2400,
        "website_rate": 600,
        "allowed_networks": NETWORKS,
        "retry_base_delay": 0.2,
        "heartbeat_interval": 1,
    }
    return Choices(given={**given, **others})


def _clear(folder: Path) -> None:
    with explained(folder):
        if (folder / _MARKER).exists():
            for entry in folder.iterdir():
                if entry.is_dir() and not entry.is_symlink():
                    shutil.rmtree(entry)
                elif entry.name != _MARKER:
                    entry.unlink()
        elif folder.exists() and any(folder.iterdir()):
            raise InputError(
                f"{folder} holds files that the demo did not make. Move them, or choose another "
                "--data-dir."
            )
        owner_only.make_folder(folder)
        (folder / _MARKER).write_text("All data here is made up. Each demo empties this folder.\n")
