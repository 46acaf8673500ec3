"""The settings. Flags, environment variables and their help are all made from this one list."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from scrape_yp.errors import InputError
from scrape_yp.words import printable, redacted

_YEAR = 366 * 86400

Seconds = Annotated[float, Meta(gt=0, le=_YEAR)]
SecondsOrZero = Annotated[float, Meta(ge=0, le=_YEAR)]
Count = Annotated[int, Meta(ge=1, le=1_000_000)]
PoolSize = Annotated[int, Meta(ge=1, le=64)]
Factor = Annotated[float, Meta(ge=1, le=1000)]
Rate = Annotated[float, Meta(ge=0.001, le=1e9)]


def _doc(text: str) -> Meta:
    return Meta(description=text)


def user_path(name: str) -> Path:
    """A path as the user typed it, which may start with ~."""
    try:
        return Path(name).expanduser()
    except RuntimeError:
        raise InputError(
            f"Cannot tell whose home folder {name} is in. Give its full path."
        ) from None


class Host(Struct, frozen=True):
    """Where requests go, and how fast they may."""

    name: str  # the key of its request budget. It includes the port, if that is unusual
    base_url: str
    rate: float  # requests a minute

    @property
    def gap(self) -> float:
        """Seconds between two requests, at the full rate."""
        return 60 / self.rate

    def url(self, path: str) -> str:
        return self.base_url.rstrip("/") + path


class Settings(Struct, frozen=True, kw_only=True):
    workers: Annotated[
        PoolSize | Literal["auto"], _doc("How many worker processes to run: up to 64, or auto.")
    ] = 4
    min_workers: Annotated[PoolSize, _doc("The fewest workers that --workers auto keeps.")] = 1
    max_workers: Annotated[PoolSize, _doc("The most workers that --workers auto starts.")] = 16
    data_dir: Annotated[
        str, Meta(min_length=1), _doc("The folder that holds your jobs, businesses and logs.")
    ] = "data"
    db: Annotated[
        str,
        _doc("Use this SQLite file or postgresql:// URL instead of the data folder's database."),
    ] = ""
    budget_dir: Annotated[
        str, _doc("The folder through which all your crawls share one request rate.")
    ] = ""
    base_url: Annotated[str | None, _doc("The URL of the Yellow Pages site.")] = (
        None  # None: the directory's own
    )
    overture_url: Annotated[str | None, _doc("The URL of Overture's catalogue.")] = None

    rate: Annotated[
        Rate, _doc("The most requests a minute to Yellow Pages, by all workers together.")
    ] = 10
    host_rates: Annotated[
        dict[str, Rate], _doc("Other rates for particular hosts, each as HOST=RATE.")
    ] = {}
    burst: Annotated[Count, _doc("How many requests may go out together after a pause.")] = 1
    max_slowdown: Annotated[
        Factor, _doc("How many times slower the requests may become after failures.")
    ] = 8

    website_concurrency: Annotated[
        int, Meta(ge=1, le=200), _doc("The most websites being visited at once, in all.")
    ] = 200
    website_rate: Annotated[
        float, Meta(ge=1, le=1e9), _doc("Requests a minute to one business's website.")
    ] = 60
    allowed_networks: Annotated[
        tuple[str, ...],
        _doc("Private networks in which websites may be visited, such as 10.0.0.0/8."),
    ] = ()
    dns_servers: Annotated[
        tuple[str, ...],
        _doc("DNS servers for --check-emails, as IP or IP:PORT, instead of the system's."),
    ] = ()

    transport: Annotated[
        Literal["curl_cffi", "requests"], _doc("The HTTP library: curl_cffi or requests.")
    ] = "curl_cffi"
    impersonate: Annotated[str, _doc("The one browser profile that curl_cffi uses.")] = "chrome"
    proxies: Annotated[tuple[str, ...], _doc("Proxy URLs, used in order as each fails.")] = ()
    request_timeout: Annotated[Seconds, _doc("Seconds that a whole request may take.")] = 30
    max_page_bytes: Annotated[
        int,
        Meta(ge=1, le=1_000_000_000),
        _doc("The largest page to accept, in bytes once decompressed."),
    ] = 10_000_000

    retry_max_attempts: Annotated[Count, _doc("Attempts at a page in each of two rounds.")] = 5
    retry_base_delay: Annotated[SecondsOrZero, _doc("Seconds before the first retry.")] = 2
    retry_max_delay: Annotated[
        SecondsOrZero, _doc("The most seconds between retries, before the random extra wait.")
    ] = 60
    retry_multiplier: Annotated[
        Factor, _doc("How many times longer each wait for a retry is than the last.")
    ] = 2
    retry_jitter: Annotated[
        float,
        Meta(ge=0, le=10),
        _doc("The random extra wait before a retry, as a share of the usual wait."),
    ] = 0.5
    retry_statuses: Annotated[
        tuple[Annotated[int, Meta(ge=400, le=599)], ...], _doc("HTTP statuses that are retried.")
    ] = (408, *range(500, 600))
    retry_curl_codes: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=255)], ...], _doc("curl error codes that are retried.")
    ] = (6, 7, 8, 16, 18, 28, 35, 52, 55, 56, 60, 61, 92, 95)

    breaker_fail_max: Annotated[Count, _doc("Failures in a row that pause a host.")] = 5
    breaker_reset_timeout: Annotated[
        Seconds, _doc("Seconds that a failing host's first pause lasts.")
    ] = 60
    cooldown_default: Annotated[
        Seconds, _doc("Seconds to wait when a site asks for a pause (HTTP 429) and names no time.")
    ] = 60
    give_up_after: Annotated[Seconds, _doc("Stop after this many seconds with no page saved.")] = (
        14400
    )

    heartbeat_interval: Annotated[Seconds, _doc("Seconds between a worker's heartbeats.")] = 5
    lease_timeout: Annotated[
        Seconds, _doc("Seconds with no heartbeat before a worker's search is given to another.")
    ] = 30
    hang_timeout: Annotated[
        Seconds, _doc("Seconds without progress before a worker counts as hung.")
    ] = 120
    max_crashes: Annotated[
        Count, _doc("Worker crashes in a row on one page before it is given up as STUCK.")
    ] = 10
    shutdown_grace: Annotated[SecondsOrZero, _doc("Seconds to finish pages on Ctrl-C.")] = 35

    notify: Annotated[
        tuple[str, ...],
        _doc(
            "Send a message to these Apprise URLs, such as ntfy://topic, when a run ends or pauses."
        ),
    ] = ()
    notify_after: Annotated[
        Seconds, _doc("Seconds with no page saved before --notify reports a pause.")
    ] = 900

    @property
    def folder(self) -> Path:
        return user_path(self.data_dir)

    @property
    def worker_bounds(self) -> tuple[int, int]:
        if self.workers == "auto":
            return self.min_workers, self.max_workers
        return self.workers, self.workers

    @property
    def on_server(self) -> bool:
        return self.db.startswith(("postgresql://", "postgres://"))

    @property
    def database_name(self) -> str:
        """The database's name for messages, without any password."""
        name = redacted(self.db.partition("?")[0]) if self.on_server else str(self.database)
        return printable(name)

    @property
    def database(self) -> Path:
        """The SQLite file."""
        assert not self.on_server
        return user_path(self.db).resolve() if self.db else self.folder / "scrape-yp.db"

    @property
    def token_folder(self) -> Path:
        """Beside the database, so that every run that shares the queue shares the budget."""
        return self.database.with_name("tokens")

    @property
    def budget_folder(self) -> Path:
        """By default in the user's home, so that crawls in different folders share one budget."""
        if self.budget_dir:
            return user_path(self.budget_dir)
        import platformdirs  # a worker is told the folder, and is spared the import

        return platformdirs.user_state_path("scrape-yp", appauthor=False) / "budget"

    def host_at(self, base_url: str, rate: float | None = None) -> Host:
        """The host of this URL. Its rate is from `host_rates`, else `rate`, else the setting."""
        url = urlsplit(base_url.lower())
        name = url.netloc.removesuffix(":443" if url.scheme == "https" else ":80")
        rates = {host.lower(): rate for host, rate in self.host_rates.items()}
        named = rates.get(name) or rates.get(url.hostname or "")
        return Host(name, base_url, named or rate or self.rate)
