"""Faults for the practice site beyond those that the demo and the drill use."""

import gzip
import random
import threading
import time
from dataclasses import replace

from scrape_yp.practice import pages
from scrape_yp.practice.pages import Reply
from tests.harness import until

LONGEST = 60  # seconds that any of these keeps a connection


def serve(body, status=200, **headers):
    return lambda exchange: exchange.send(Reply(status, body, headers))


def redirect(location):
    return serve(b"", 302, Location=location)


def rewrite(*changes):
    """The healthy page, with each (old, new) replaced; (old, new, n) only n times."""

    def misbehave(exchange):
        reply = exchange.healthy()
        body = reply.body
        for change in changes:
            body = body.replace(*change)
        exchange.send(replace(reply, body=body))

    return misbehave


_CLASSES = (b'class="', b'class="v2-'), (b"div.", b""), (b" organic", b"")
EVERY_CLASS_RENAMED = rewrite(*_CLASSES)
NOTHING_READABLE = rewrite(*_CLASSES, (b"ld+json", b"other"))


def raw(head, body=b"", *, then_silence=False):
    """These very bytes, with CRLF for each line break of the head, and then a close."""

    def misbehave(exchange):
        exchange.close_connection = True
        exchange.wfile.write(head.replace(b"\n", b"\r\n") + b"\r\n\r\n" + body)
        if then_silence:
            exchange.connection.settimeout(LONGEST)
            exchange.connection.recv(1)

    return misbehave


def headed(head):
    """The healthy page, gzipped, under a head that starts with these bytes."""

    def misbehave(exchange):
        body = gzip.compress(exchange.healthy().body)
        rest = b"\nContent-Encoding: gzip\nConnection: close\nContent-Length: %d" % len(body)
        raw(head + rest, body)(exchange)

    return misbehave


def ignore_page_number(exchange):
    exchange.send(pages.respond(exchange.server.directory, exchange.path.partition("?")[0]))


def _start_body(exchange, **headers):
    exchange.close_connection = True
    exchange.send_response(200)
    for name, value in headers.items():
        exchange.send_header(name.replace("_", "-"), value)
    exchange.end_headers()


def drip(exchange):
    _start_body(exchange)
    for _ in range(LONGEST * 10):
        exchange.wfile.write(b"x")
        time.sleep(0.1)


def drip_headers(exchange):
    exchange.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    for _ in range(LONGEST * 10):
        exchange.wfile.write(b"x")
        time.sleep(0.1)


def silence(exchange):
    """Headers, and then nothing until the client hangs up."""
    _start_body(exchange, Content_Length="1000")
    exchange.connection.settimeout(LONGEST)
    exchange.connection.recv(1)


def short_body(exchange):
    _start_body(exchange, Content_Length="1000")
    exchange.wfile.write(b"<html>")


def hang_up(exchange):
    exchange.close_connection = True


def gzip_bomb(exchange):
    exchange.send(Reply(200, gzip.compress(b" " * 50_000_000, 1), {"Content-Encoding": "gzip"}))


def cut_gzip(exchange):
    packed = gzip.compress(exchange.healthy().body, 0)
    exchange.send(Reply(200, packed[: len(packed) // 10], {"Content-Encoding": "gzip"}))


class AllBut:
    """For `spared`: a fault then strikes only this share of the requests, by chance."""

    def __init__(self, share):
        self._share, self._dice = share, random.Random(0)

    def __contains__(self, path):
        return self._dice.random() >= self._share


class Stall:
    """Sends half of the healthy page, and the rest on `release`."""

    def __init__(self):
        self._reached, self._released = threading.Event(), threading.Event()

    def __call__(self, exchange):
        body = exchange.healthy().body
        _start_body(exchange, Content_Length=str(len(body)), Connection="close")
        exchange.wfile.write(body[:20_000])
        self._reached.set()
        self._released.wait(LONGEST)
        exchange.wfile.write(body[20_000:])

    def wait(self):
        until(self._reached.is_set)

    def release(self):
        self._released.set()
