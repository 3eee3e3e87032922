"""A real MariaDB server for the tests, on a private socket and with no TCP."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from server import as_ordinary_user

DATABASE = "dumped"
SERVER = shutil.which("mariadbd", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
IS_INSTALLED = bool(SERVER and shutil.which("mariadb") and shutil.which("mariadb-dump"))


@dataclass(frozen=True)
class Server:
    folder: Path  # holds the socket and the data; the server may write dumps here

    def client(self, program: str, *arguments: str, given: str = "") -> bytes:
        """Neither option files nor the environment can send it to another server."""
        command = [program, "--no-defaults", "--protocol=socket", f"--socket={self.folder}/socket"]
        done = subprocess.run(
            [*command, "--default-character-set=utf8mb4", *arguments],
            input=given.encode(),
            env={"PATH": os.environ["PATH"]},
            capture_output=True,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        return done.stdout

    def run(self, sql: str) -> bytes:
        return self.client("mariadb", "--batch", DATABASE, given=sql)


@contextmanager
def mariadb() -> Iterator[Server]:
    """Starts a server with one empty database. Without accounts and InnoDB, that takes no time."""
    assert SERVER
    with tempfile.TemporaryDirectory(prefix="csvjet-maria-", dir="/tmp") as name:
        folder, log = Path(name), Path(name, "server.log")
        command = [SERVER, "--no-defaults", f"--datadir={name}", f"--socket={name}/socket"]
        command += ["--skip-networking", "--skip-grant-tables", "--skip-innodb", "--sql-mode="]
        command += ["--default-storage-engine=MyISAM", "--character-set-server=utf8mb4"]
        command += [f"--secure-file-priv={name}", f"--tmpdir={name}"]
        user = as_ordinary_user(folder)
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, **user)
        try:
            deadline = time.monotonic() + 120
            while b"ready for connections" not in log.read_bytes():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"mariadbd did not start:\n{log.read_text()[-3000:]}")
                time.sleep(0.02)
            server = Server(folder)
            server.client("mariadb", given=f"CREATE DATABASE {DATABASE}")
            yield server
        finally:
            process.kill()
            process.wait()
