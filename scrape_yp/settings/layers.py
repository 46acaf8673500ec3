"""Reading settings: flag, then environment, then TOML file, then preset, then default."""

import difflib
import ipaddress
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import inspect

from scrape_yp.errors import InputError
from scrape_yp.option_names import flag_of
from scrape_yp.settings.model import Settings, user_path

PREFIX = "SCRAPE_YP_"
PRESETS: dict[str, dict[str, object]] = {
    "conservative": {"retry_max_attempts": 3, "breaker_fail_max": 3, "breaker_reset_timeout": 300},
    "aggressive": {
        "retry_max_attempts": 6,
        "retry_base_delay": 0.5,
        "retry_multiplier": 1.5,
        "breaker_fail_max": 10,
    },
}
FIELDS = {field.name: field for field in msgspec.structs.fields(Settings)}
PATHS = ("data_dir", "db", "budget_dir")  # they say where things are on one machine

_SITES = {"base_url": "https://www.example.com", "overture_url": "https://example.com/catalog.json"}
_MAY_HOLD_PASSWORDS = ("proxies", "db", "base_url", "overture_url", "notify")
_WEB = ("http", "https")
_PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_MAX_CONFIG_BYTES = 1_000_000
_SINGLE_QUOTES = "Put a value with backslashes in single quotes, as in: data_dir = 'C:\\leads'"


class Choices(msgspec.Struct, frozen=True):
    """The settings that the user set, in two layers that `resume` overrides separately."""

    filed: dict[str, Any] = {}  # by a preset or a file
    given: dict[str, Any] = {}  # by the environment or a flag

    @property
    def values(self) -> dict[str, Any]:
        return self.filed | self.given

    def with_given(self, **values: object) -> "Choices":
        return Choices(self.filed, self.given | values)

    def settings(self) -> Settings:
        settings = Settings(**{name: _convert(name, v, name) for name, v in self.values.items()})
        _check(settings)
        return settings


def load(
    flags: Mapping[str, object],
    environ: Mapping[str, str],
    config: str | None = None,
    preset: str | None = None,
) -> Choices:
    """Read the sources. Raises `InputError`, naming the setting and where it was set."""
    variables = {
        name.removeprefix(PREFIX).lower(): value
        for name, value in environ.items()
        if name.startswith(PREFIX) and value
    }
    config_variable, preset_variable = variables.pop("config", None), variables.pop("preset", None)
    config = config or config_variable
    in_file = _read_config(user_path(config)) if config else {}
    preset_in_file = in_file.pop("preset", None)

    filed = _preset(preset or preset_variable or preset_in_file)
    filed |= {name: _convert(name, v, f"{name} in {config}") for name, v in in_file.items()}
    given = {name: _convert(name, v, PREFIX + name.upper()) for name, v in variables.items()}
    given |= {name: _convert(name, v, flag_of(name)) for name, v in flags.items()}
    return Choices(filed, given)


def describe(name: str) -> str:
    kind = inspect.type_info(FIELDS[name].type)
    assert isinstance(kind, inspect.Metadata)
    return str((kind.extra_json_schema or {})["description"])


def dns_server_of(text: str) -> tuple[str, int]:
    """The IP address and the port of a DNS server given as IP or IP:PORT."""
    try:
        is_bare = text.count(":") > 1 and "[" not in text  # IPv6
        url = urlsplit(f"//[{text}]" if is_bare else f"//{text}")
        return str(ipaddress.ip_address(url.hostname or "")), url.port or 53
    except ValueError:
        raise InputError(
            f"dns_servers cannot hold {text!r}. Give numeric addresses, each with any port, such "
            "as 192.0.2.1 or 192.0.2.1:5353."
        ) from None


def _preset(name: object) -> dict[str, Any]:
    if name is None:
        return {}
    if not isinstance(name, str) or name not in PRESETS:
        raise InputError(f"There is no preset {name!r}. Choose {' or '.join(PRESETS)}.")
    return dict(PRESETS[name])


def _read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_CONFIG_BYTES + 1)
        if len(content) > _MAX_CONFIG_BYTES:
            raise InputError(f"{path} is over 1 MB, too large for a settings file. Check --config.")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check --config.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        cure = (
            _SINGLE_QUOTES if b"\\" in content else "Write one setting a line, such as: rate = 10"
        )
        raise InputError(f"{path} is not valid TOML: {error}. {cure}") from error


def _convert(name: str, value: object, source: str) -> Any:
    if name not in FIELDS:
        close = difflib.get_close_matches(name, FIELDS, n=1)
        cure = f"Did you mean {close[0]}?" if close else "`crawl --help-all` lists them all."
        raise InputError(f"{source} is not a setting. {cure}")
    if name in PATHS and isinstance(value, str) and value:
        if re.search("[\b\t\n\f\r]", value):  # as TOML reads the \t of "C:\temp"
            raise InputError(f"{source} has a tab or a line break in it. {_SINGLE_QUOTES}")
        return value  # its bytes need not be UTF-8, which msgspec would insist on
    if name in _SITES:
        return str(value)  # so that nothing, not even "null", is taken for the default
    try:
        return msgspec.convert(_split(name, value), FIELDS[name].type, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        shown = "this value" if name in _MAY_HOLD_PASSWORDS else repr(value)
        wanted = _wanted(inspect.type_info(FIELDS[name].type))
        raise InputError(f"{source} cannot be {shown}. Give {wanted}.") from None


def _split(name: str, value: object) -> object:
    """Flags and variables write lists as `a,b` and tables as `a=1,b=2`."""
    if not isinstance(value, str):
        return value
    if name == "notify":  # its addresses hold commas, and apprise can split them itself
        return value.split()
    items = [item for item in re.split(r"[,\s]+", value) if item]
    if name == "workers" and value.strip().isdecimal():
        return int(value[:20])
    if name == "host_rates":
        return dict(item.partition("=")[::2] for item in items)
    if isinstance(FIELDS[name].default, tuple):
        return items
    is_number = isinstance(FIELDS[name].default, int | float)
    return re.sub(r"^\.", "0.", value.strip()) if is_number else value


def _wanted(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(type=inner):
            return _wanted(inner)
        case inspect.IntType(ge=low, le=high):
            return f"a whole number from {low:,} to {high:,}"
        case inspect.FloatType(ge=low, le=float() | int() as high):
            start = "above 0, up" if low is None else f"from {low:g}"
            return f"a number {start} to {high:,.0f}"
        case inspect.LiteralType(values=values):
            return " or ".join(map(str, values))
        case inspect.UnionType(types=kinds):
            return ", or ".join(map(_wanted, kinds))
        case inspect.VarTupleType(item_type=item):
            return f"a list, each {_wanted(item)}"
        case inspect.DictType(value_type=item):
            return f"HOST=RATE pairs, each rate {_wanted(item)}"
    return "some text"


def _check(settings: Settings) -> None:
    """Check the rules that a single setting's type cannot express."""
    for name, example in _SITES.items():
        url = getattr(settings, name)
        if url is not None and (not _is_url(url, _WEB) or re.search("[@?#]", url)):
            raise InputError(
                f"{name} must be the address of a site, with no password or query, such as "
                f"{example}."
            )
    for position, proxy in enumerate(settings.proxies, 1):
        if not _is_url(proxy, _PROXY_SCHEMES):
            raise InputError(
                f"Entry {position} of proxies is not a proxy address. Write it as "
                "http://user:password@host:port, with punctuation in the password percent-encoded."
            )
    for network in settings.allowed_networks:
        try:
            ipaddress.ip_network(network, strict=False)
        except ValueError:
            raise InputError(
                f"allowed_networks cannot hold {network!r}. Give ranges of numeric addresses, such "
                "as 10.0.0.0/8."
            ) from None
    for server in settings.dns_servers:
        dns_server_of(server)
    # A password with a bare @, / or ? would be taken for part of the host, and shown in errors.
    well_formed = re.fullmatch(r"\w+://([^@/?\s]*@)?[^@\s]*", settings.db)
    if re.search("://|password=", settings.db) and not (settings.on_server and well_formed):
        raise InputError(
            "db must be the path of an SQLite file, or postgresql://user:password@host/name with "
            "punctuation in the password percent-encoded."
        )
    if settings.min_workers > settings.max_workers:
        raise InputError("min_workers cannot be above max_workers. Raise max_workers.")
    if settings.heartbeat_interval >= settings.lease_timeout:
        raise InputError(
            f"heartbeat_interval ({settings.heartbeat_interval:g}) must be shorter than "
            f"lease_timeout ({settings.lease_timeout:g}), or live workers would lose their claims."
        )


def _is_url(text: str, schemes: tuple[str, ...]) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and bool(url.hostname) and url.port != 0 and " " not in text
    except ValueError:
        return False
