"""Ways for the practice directory to misbehave."""

import re
from dataclasses import replace

from scrape_yp.practice.pages import Reply, nothing_found
from scrape_yp.practice.site import Exchange, Misbehaviour

_CHALLENGE = (
    b"<!DOCTYPE html><html><head><title>One moment</title></head>"
    b"<body><script>window._cf_chl_opt = {};</script></body></html>"
)


def status(code: int, retry_after: str | None = None) -> Misbehaviour:
    headers = {"Retry-After": retry_after} if retry_after else {}
    return lambda exchange: exchange.send(Reply(code, b"Please try again later.", headers))


def challenge(code: int) -> Misbehaviour:
    return lambda exchange: exchange.send(Reply(code, _CHALLENGE))


def reset(exchange: Exchange) -> None:
    exchange.reset()


def cut_short(exchange: Exchange) -> None:
    """A clean reply, with a true Content-Length, that ends halfway through the cards."""
    reply = exchange.healthy()
    last_card = reply.body.rfind(b'<div class="result"')
    exchange.send(replace(reply, body=reply.body[: max(last_card, 2000) // 2]))


def lists_nothing(exchange: Exchange) -> None:
    exchange.send(nothing_found())


def without_pager(exchange: Exchange) -> None:
    reply = exchange.healthy()
    exchange.send(
        replace(reply, body=re.sub(b'<div class="pagination">.*?</div>', b"", reply.body))
    )


def silence(exchange: Exchange) -> None:
    """No answer, until the client gives up."""
    exchange.close_connection = True
    exchange.connection.recv(1)
