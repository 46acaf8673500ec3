"""The rules of a robots.txt: the group for `scrape-yp`, or else the one for `*`."""

import math
import re

from protego import Protego

PATH = "/robots.txt"
MAX_AGE = 86400.0
MAX_BYTES = 512 * 1024  # RFC 9309 lets a crawler stop reading at 500 KiB

_AGENT = "scrape-yp"
# Both allow the misspellings that protego allows.
_AGENT_LINE = re.compile(r"\s*user[-\s]*agent\b[\s:]*([\w*-]*)", re.IGNORECASE)
_RULE_LINE = re.compile(r"\s*(allow|dis+al+[oa]w|diasllow)\b", re.IGNORECASE)


class Robots:
    def __init__(self, text: str) -> None:
        self._rules = Protego.parse("\n".join(["User-agent: *", *_our_lines(text)]))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, _AGENT)

    @property
    def crawl_delay(self) -> float:
        """The Crawl-delay in seconds, capped at a day, since the file is read again by then."""
        delay = self._rules.crawl_delay(_AGENT) or 0
        return 0 if math.isnan(delay) else min(max(delay, 0), MAX_AGE)


def decode(body: bytes) -> str:
    """The file's text, without any byte-order mark, which would make protego allow everything."""
    if len(body) > MAX_BYTES:  # half a rule is another rule, so the cut is at a line's end
        body = body[: max(body.rfind(end, 0, MAX_BYTES + 1) for end in b"\r\n") + 1]
    return body.decode("utf-8-sig", "replace").replace("\0", "")


def _our_lines(text: str) -> list[str]:
    """The lines of every group that names us, or else of every group for `*`.

    In RFC 9309 only a rule closes a group's list of agents, and a name must match whole. protego
    lets a Crawl-delay close it too, and takes a group for `scrape` as ours.
    """
    lines: dict[str, list[str]] = {}
    agents: set[str] = set()
    closed = False
    for line in text.splitlines():
        if named := _AGENT_LINE.match(line):
            if closed:
                agents, closed = set(), False
            agent = named[1].lower().strip("*") or named[1]
            if agent in (_AGENT, "*"):
                agents.add(agent)
                lines.setdefault(agent, [])
        else:
            closed = closed or bool(_RULE_LINE.match(line))
            for agent in agents:
                lines[agent].append(line)
    return lines.get(_AGENT, lines.get("*", []))
