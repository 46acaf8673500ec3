"""Letting a forked command fork its workers too, since a new interpreter takes 0.4 s to start.

A worker must not inherit the supervisor's open database and locks. So a *template* process is
forked before the command opens anything, and each worker is forked from that. Linux then hands the
worker to the supervisor as its own child, to be signalled, waited for and killed like any other.
"""

import ctypes
import json
import os
import runpy
import signal
import socket
import sys
import traceback
from functools import partial

from scrape_yp.system import native
from scrape_yp.system.signals import STOP

IS_POSSIBLE = sys.platform == "linux"
TEMPLATE = "template"  # the name of that process

_PR_SET_NAME, _PR_SET_CHILD_SUBREAPER = 15, 36


def install():
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    if os.fork() == 0:
        try:
            ours.close()
            _serve(theirs)
        finally:
            os._exit(0)
    theirs.close()
    ours.recv(1)
    native.spawn = partial(_Worker, ours)


class _Worker:
    """As much of a `subprocess.Popen` of `python -P -m MODULE ARGUMENT` as a supervisor uses."""

    def __init__(self, template, command, *, stdout, **_):
        theirs, ours = os.pipe()
        socket.send_fds(template, [json.dumps(command[3:]).encode()], [theirs, stdout])
        os.close(theirs)
        self.pid, self.returncode = int(template.recv(20)), None
        self.stdin = os.fdopen(ours, "wb", buffering=0)

    def poll(self):
        if self.returncode is None:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            self.returncode = os.waitstatus_to_exitcode(status) if ended else None
        return self.returncode

    def kill(self):
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


def _serve(supervisor):
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP)  # as `native.spawn` leaves a child
    ctypes.CDLL(None).prctl(_PR_SET_NAME, TEMPLATE.encode())
    supervisor.send(b".")
    while (asked := socket.recv_fds(supervisor, 1000, 2))[0]:
        argv, (stdin, stdout) = json.loads(asked[0]), asked[1]
        reader, writer = os.pipe()
        if (parent := os.fork()) == 0:  # it exits at once, so that the supervisor adopts its child
            ctypes.CDLL(None).prctl(_PR_SET_NAME, b"python")
            if (worker := os.fork()) == 0:
                _become(argv, stdin, stdout)
            os.write(writer, b"%d" % worker)
            os._exit(0)
        os.waitpid(parent, 0)
        supervisor.send(os.read(reader, 20))
        for descriptor in (stdin, stdout, reader, writer):
            os.close(descriptor)


def _become(argv, stdin, stdout):
    try:
        for number, descriptor in enumerate((stdin, stdout, stdout)):
            os.dup2(descriptor, number)
        os.closerange(3, 1024)
        sys.argv = argv
        runpy.run_module(argv[0], run_name="__main__")
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
