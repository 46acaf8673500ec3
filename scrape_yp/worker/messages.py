"""What a worker tells its supervisor: one line of JSON a message, on stdout."""

from enum import Enum, auto

import msgspec

from scrape_yp.db.records import Scope, Source
from scrape_yp.system import children
from scrape_yp.words import printable

_MAX_TEXT = 900  # keeps a line under PIPE_BUF, so that it arrives whole or not at all


class Assignment(msgspec.Struct, frozen=True):
    """The part of the queue that a run's workers may claim."""

    run_id: int
    scope: Scope | None = None  # None means the whole queue
    goal: str | None = None  # a `Filter` with a limit, as JSON
    sources: tuple[Source, ...] = tuple(Source)  # no other source is sent any request


class State(Enum):
    FETCHING = auto()  # until the page is dealt with
    WAITING = auto()  # for a token, or for something else that its target needs
    IDLE = auto()


class Activity(msgspec.Struct, frozen=True, tag=True):
    """What the worker is doing. Each of these also shows that it is not hung."""

    doing: str
    state: State
    # Set from sending a page's request until that page is dealt with: a death is then its fault.
    target_id: int | None = None
    page: int = 0
    pages_saved: int = 0


class Notice(msgspec.Struct, frozen=True, tag=True):
    text: str


class Halt(msgspec.Struct, frozen=True, tag=True):
    """The run should stop, with this explanation and exit code."""

    text: str
    exit_code: int
    is_only_this_source: bool = False  # the other sources may finish their work first


class Overrun(msgspec.Struct, frozen=True, tag=True):
    """The worker is ending itself, because its page passed this limit."""

    text: str


Message = Activity | Notice | Halt | Overrun

_DECODER: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def send(message: Message) -> None:
    """Send without blocking, since a supervisor that is not reading must not stop a worker."""
    if not isinstance(message, Activity):
        message = msgspec.structs.replace(message, text=printable(message.text)[:_MAX_TEXT])
    children.say(msgspec.json.encode(message))


def parse(line: bytes) -> Message | None:
    """The message on a line, or None if it holds something else, such as part of a traceback."""
    try:
        return _DECODER.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
