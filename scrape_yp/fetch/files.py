"""Fetching a file from a store, whole or in stretches."""

import re
from http import HTTPStatus

from msgspec.structs import replace

from scrape_yp.fetch.client import Connection
from scrape_yp.fetch.transport import Response
from scrape_yp.resilience import errors
from scrape_yp.resilience.classifier import Content
from scrape_yp.resilience.gate_state import Verdict

_MOST_A_REQUEST = 2_000_000  # bytes, so that a slow line can bring them within request_timeout
_CONTENT_RANGE = re.compile(r"bytes (\d{1,18})-\d+/(\d{1,18})")


class FileClient(Connection):
    """Each method raises a `FetchError` unless it gets just what it asked for."""

    def whole(self, url: str, limit: int, *, reload: bool = False) -> bytes:
        return self._get(url, {"Cache-Control": "no-cache"} if reload else {}, limit, None).body

    def size(self, url: str) -> int:
        """The file's size.

        We ask for its first byte, since some stores refuse a range from the end.
        """
        return _start_and_size(self._stretch(url, range(1)))[1]

    def stretch(self, url: str, wanted: range) -> bytes:
        starts = wanted[::_MOST_A_REQUEST]
        parts = (range(start, min(start + _MOST_A_REQUEST, wanted.stop)) for start in starts)
        return b"".join(self._stretch(url, part).body for part in parts)

    def _stretch(self, url: str, wanted: range) -> Response:
        """Fetch one range. Reading stops at its length, even if the server sends the whole file."""
        asked = {"Range": f"bytes={wanted.start}-{wanted.stop - 1}", "Accept-Encoding": "identity"}
        return self._get(url, asked, len(wanted), wanted)

    def _get(self, url: str, headers: dict[str, str], limit: int, wanted: range | None) -> Response:
        response, turn = self._follow(url, self.wait_turn(), headers, limit, None)
        error: errors.FetchError | None
        if response.status // 100 != 2:  # the body of an error is of no account, however long
            error = self._judge(replace(response, body=b"", failure=None), Content.UNKNOWN)
        elif wanted and response.status != HTTPStatus.PARTIAL_CONTENT:
            error = errors.UnknownError("the server ignores Range, and would send the whole file")
        elif len(response.body) > limit:
            error = errors.UnknownError(f"the server sent over {limit:,} bytes, the limit")
        else:
            error = self._judge(replace(response, status=HTTPStatus.OK), Content.GOOD)
            got = _start_and_size(response)[0], len(response.body)
            if wanted and not error and got != (wanted.start, len(wanted)):
                error = errors.NetworkError("a stretch of a file was cut short, or was another")
        if error:
            raise self._failed(turn, error)
        self._succeeded(turn, response, Verdict.GOOD_PAGE)
        return response


def _start_and_size(response: Response) -> tuple[int, int]:
    found = _CONTENT_RANGE.fullmatch(response.headers.get("content-range", ""))
    return (int(found[1]), int(found[2])) if found else (-1, 0)
