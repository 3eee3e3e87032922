"""A real PostgreSQL server for the tests and for bench/, on a private socket and with no TCP."""

from __future__ import annotations

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

OWNER = "tester"  # a superuser, who needs no password. Every other role needs one.
PORT = 54329  # only names the socket's file


def find_programs() -> Path | None:
    """The folder of initdb, postgres and psql. Debian keeps it off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else []
    found += sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return next((path.parent for path in found if path.with_name("psql").exists()), None)


PROGRAMS = find_programs()  # None if PostgreSQL is not installed


def without_libpq_variables() -> dict[str, str]:
    """The environment, less what could send a client to some other server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PG")}


@dataclass(frozen=True)
class Server:
    folder: Path  # holds the socket, the data and server.log

    def url(self, login: str = OWNER, database: str = "postgres") -> str:
        """`login` is "user" or "user:password", escaped for a URL."""
        return f"postgresql://{login}@{quote(str(self.folder), safe='')}:{PORT}/{database}"

    def psql(self, database: str = "postgres") -> list[str]:
        """The start of a command line. Results are bare values, with | between them."""
        assert PROGRAMS
        quiet = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
        return [str(PROGRAMS / "psql"), *quiet, "--dbname", self.url(database=database)]

    def run(self, *statements: str, given: bytes = b"", database: str = "postgres") -> bytes:
        """What the statements print, such as COPY TO STDOUT. COPY FROM STDIN reads `given`."""
        command = self.psql(database) + [f"--command={statement}" for statement in statements]
        variables = without_libpq_variables() | {"PGCLIENTENCODING": "UTF8"}
        done = subprocess.run(command, input=given, env=variables, capture_output=True, check=False)
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        return done.stdout


def as_ordinary_user(folder: Path) -> dict[str, Any]:
    """Arguments for a subprocess in `folder`. PostgreSQL refuses to run as root."""
    arguments: dict[str, Any] = {"cwd": folder, "env": {"HOME": str(folder), "TZ": "UTC"}}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        arguments |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return arguments


def is_ready(data: Path) -> bool:
    """The server keeps its state in the eighth line of this file, which pg_ctl reads too."""
    lock = data / "postmaster.pid"
    return lock.exists() and [line.strip() for line in lock.read_text().splitlines()[7:8]] == [
        "ready"
    ]


@contextmanager
def postgres(**settings: str) -> Iterator[Server]:
    """Starts an empty UTF-8 cluster in UTC, in about a second. `settings` are the server's own."""
    assert PROGRAMS
    # Not TMPDIR: a socket's path must be short, and the ordinary user must be able to reach it.
    with tempfile.TemporaryDirectory(prefix="csvjet-pg-", dir="/tmp") as name:
        folder = Path(name)
        data, log = folder / "data", folder / "server.log"
        user = as_ordinary_user(folder)
        create = [f"--pgdata={data}", f"--username={OWNER}", "--encoding=UTF8", "--no-locale"]
        create += ["--no-sync", "--auth=trust"]
        subprocess.run(
            [PROGRAMS / "initdb", *create], stdout=subprocess.DEVNULL, check=True, **user
        )
        (data / "pg_hba.conf").write_text(f"local all {OWNER} trust\nlocal all all scram-sha-256\n")

        private = {"listen_addresses": "", "unix_socket_directories": name, "port": str(PORT)}
        settings = {"fsync": "off", "autovacuum": "off"} | settings | private
        command = [str(PROGRAMS / "postgres"), "-D", str(data)]
        command += [f"--{key}={value}" for key, value in settings.items()]
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, **user)
        try:
            deadline = time.monotonic() + 120
            while not is_ready(data):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"postgres did not start:\n{log.read_text()[-3000:]}")
                time.sleep(0.02)
            yield Server(folder)
        finally:
            process.send_signal(
                signal.SIGQUIT
            )  # an immediate shutdown, which ends its children too
            process.wait()
