"""A DNS server on loopback, for the made-up businesses' e-mail domains."""

import socketserver
import threading
import zlib
from collections.abc import Callable, Mapping
from typing import Self

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset

# A name's records by their type, or the code of a failure, or None for silence.
Records = Mapping[str, list[str]] | dns.rcode.Rcode | None


def is_dead(domain: str) -> bool:
    """One made-up domain in twelve has lapsed."""
    return zlib.crc32(domain.encode()) % 12 == 0


def made_up(name: str) -> Records:
    if is_dead(name.removeprefix("mail.")):
        return dns.rcode.NXDOMAIN
    return {"MX": [f"10 mail.{name}."], "A": ["192.0.2.1"]}


class NameServer(socketserver.UDPServer):
    """Serves, on a thread of this process, for as long as it is used as a context manager."""

    def __init__(self, records_of: Callable[[str], Records] = made_up) -> None:
        super().__init__(("127.0.0.1", 0), _Question)
        self.records_of = records_of
        self.asked: list[tuple[str, str]] = []  # each name, with the type
        self.address = f"127.0.0.1:{self.server_address[1]}"  # for `dns_servers`

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Question(socketserver.BaseRequestHandler):
    server: NameServer

    def handle(self) -> None:
        packet, connection = self.request
        answer = dns.message.make_response(dns.message.from_wire(packet))
        (question,) = answer.question
        name, kind = question.name.to_text(True), dns.rdatatype.to_text(question.rdtype)
        self.server.asked.append((name, kind))
        if (records := self.server.records_of(name)) is None:
            return
        if isinstance(records, dns.rcode.Rcode):
            answer.set_rcode(records)
        elif kind in records:
            answer.answer = [dns.rrset.from_text_list(question.name, 60, "IN", kind, records[kind])]
        connection.sendto(answer.to_wire(), self.client_address)
