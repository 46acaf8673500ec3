"""How a message names an option or a file: the terminal, `Project` and the page each have a way.

As with gettext's language, the interface in use belongs to the running context, so the code that
makes a message need not be told who asked. A new thread starts out as the terminal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from pathlib import Path


class Interface(Enum):
    TERMINAL = auto()
    PYTHON = auto()
    PAGE = auto()


# The flags and the page's labels that do not follow from the name of `Project`'s keyword.
_FLAGS = {
    "categories": "-c", "places": "-l", "states": "--state", "urls": "--url", "files": "--targets",
    "output": "-o", "for_crm": "--for", "outcomes": "--outcome",
}  # fmt: skip
_LABELS = {
    "categories": "Kinds of business", "places": "Towns", "county": "Counties", "states": "A state",
    "all_towns": "Small towns too", "files": "A file", "limit": "At most", "min_rating": "Stars",
    "min_years": "Years in business", "min_reviews": "Reviews", "exclude": "Leave out",
    "unique_by": "One row for each", "refresh": "Read again", "emails": "Look thoroughly",
    "websites": "Look on businesses' own websites", "website_column": "Heading of the websites",
}  # fmt: skip

_in_use = ContextVar("interface", default=Interface.TERMINAL)


@contextmanager
def used_through(interface: Interface) -> Iterator[None]:
    token = _in_use.set(interface)
    try:
        yield
    finally:
        _in_use.reset(token)


def flag_of(name: str) -> str:
    return _FLAGS.get(name) or "--" + name.replace("_", "-")


def option(name: str, value: object = None) -> str:
    """The option that `Project` calls `name`, along with any value to give it."""
    interface, is_bare = _in_use.get(), value in (None, True)
    if interface is Interface.PYTHON:
        return name if value is None else f"{name}={value!r}"
    if interface is Interface.PAGE:
        label = f"\u201c{_LABELS.get(name) or name.replace('_', ' ').capitalize()}\u201d"
        return label if is_bare else f"{label}: {value}"
    typed = f'"{value}"' if " " in str(value) else value
    return flag_of(name) if is_bare else f"{flag_of(name)} {typed}"


def as_in(**values: object) -> str:
    """An example to end a sentence with. The page's fields show their own."""
    separator = ", " if _in_use.get() is Interface.PYTHON else " "
    return phrase(f", as in: {separator.join(map(option, values, values.values()))}", page=".")


def file_name(path: Path | str) -> str:
    """A path for a message. The dashboard shows only the name, as its folder is private."""
    return phrase(str(path), page=Path(path).name)


def phrase(usual: str, *, page: str) -> str:
    """Choose the words for the interface in use: `page` in the dashboard, and else `usual`."""
    return page if _in_use.get() is Interface.PAGE else usual
