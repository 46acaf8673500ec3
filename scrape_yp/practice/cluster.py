"""A private PostgreSQL server on loopback, which a drill or a test is free to crash."""

import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import psutil

from scrape_yp.errors import InputError
from scrape_yp.practice.loopback_hosts import free_ports

_TIMEOUT = 120


def server_programs() -> Path | None:
    """The folder that holds initdb and pg_ctl. Debian keeps them off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian[-1] if debian else None)
    return Path(initdb).resolve().parent if initdb else None


class PrivateCluster:
    """Runs for as long as it is used as a context manager, and then deletes itself."""

    def __init__(self) -> None:
        programs = server_programs()
        if programs is None:
            raise InputError(
                "PostgreSQL's initdb was not found. Install the server, or add it to PATH."
            )
        self._programs = programs
        is_root = psutil.Process().username() == "root"
        self._user = "postgres" if is_root else None  # the server refuses to be root
        self._password = secrets.token_hex(12)
        (self._port,) = free_ports(1)
        self.url = f"postgresql://practice:{self._password}@127.0.0.1:{self._port}/postgres"

    def __enter__(self) -> Self:
        self._folder = Path(tempfile.mkdtemp(prefix="scrape-yp-postgres-"))
        with ExitStack() as on_failure:
            on_failure.push(self)
            self._create()
            self.start()
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        if (self._folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        # Only the server is ever crashed, not the machine, so nothing needs to reach the disk.
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self) -> None:
        """Stop with no checkpoint, so that the next start has to recover from the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _create(self) -> None:
        (self._folder / "password").write_text(self._password)
        if self._user:
            shutil.chown(self._folder, self._user)
            shutil.chown(self._folder / "password", self._user)
        login = ["--username=practice", "--auth=scram-sha-256", "--pwfile=password"]
        self._run(
            "initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--data-checksums", *login
        )

    def _run(self, program: str, *arguments: str) -> None:
        result = subprocess.run(
            [self._programs / program, *arguments, "--pgdata=data"],
            cwd=self._folder,
            user=self._user,
            capture_output=True,
            text=True,
            timeout=_TIMEOUT,
            start_new_session=True,
        )
        if result.returncode:
            raise InputError(f"PostgreSQL's {program} failed: {result.stderr.strip()}")
