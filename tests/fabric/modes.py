"""Both ends on the provider of strict.c, which needs what verbs needs and more."""

import os
from itertools import accumulate
from pathlib import Path

from serving import ROOT, Server, command, fails, load, run_tests, wait_until, write_rows

PLAIN = Server()
MAPPINGS = Path(f"/proc/{PLAIN.process.pid}/maps").read_text().split()
REAL = next(word for word in MAPPINGS if "/libfabric.so" in word)
PATH = write_rows("rows.csv", 3000, width=1000)
LOG = ROOT.parent / "server.log"


def strict(log, **variables):
    folders = [os.environ["CSVJET_STRICT_FABRIC"], os.environ.get("LD_LIBRARY_PATH")]
    search = ":".join(filter(None, folders))
    return {"LD_LIBRARY_PATH": search, "STRICT_REAL": REAL, "STRICT_LOG": str(log), **variables}


MEMLOCK = 2 << 20
STRICT = Server(**strict(LOG, STRICT_MEMLOCK=str(MEMLOCK)))


def sizes(log, event):
    lines = [line.split() for line in log.read_text().splitlines()]
    return [int(size) for name, size in lines if name == event]


def convert(*options, **variables):
    log = ROOT.parent / "client.log"
    log.write_text("")
    result = command("convert", STRICT.url + PATH.name, *options, **strict(log, **variables))
    assert (result.stderr, result.stdout) == ("", PATH.read_text()), result.stderr
    assert sum(sizes(log, "read")) >= PATH.stat().st_size
    assert sorted(sizes(log, "register")) == sorted(sizes(log, "release"))
    return sizes(log, "register")


def reads_land_in_the_lanes_own_buffers():
    assert max(convert("--threads=3", "--chunk-size=700K")) > 700 << 10


def memory_that_cannot_be_registered_is_copied_to():
    convert("--chunk-size=700K", STRICT_MEMLOCK=str(300 << 10))


def the_server_pins_only_the_range_being_read():
    wait_until(lambda: not STRICT.sessions())
    LOG.write_text("")
    convert("--threads=1", "--chunk-size=200K")
    wait_until(lambda: not STRICT.sessions())
    changes = LOG.read_text().replace("register ", "+").replace("release ", "-").split()
    pinned = list(accumulate(map(int, changes)))
    assert len(pinned) > 30 and max(pinned) < 1 << 20 and not any(pinned[1::2]), pinned


def a_server_that_cannot_register_says_so():
    arguments = ["check", STRICT.url + PATH.name, "--chunk-size=4M"]
    result = command(*arguments, **strict(ROOT.parent / "client.log"))
    assert result.returncode == 1 and "the server failed" in result.stderr, result.stderr
    assert "fi_mr_reg failed on the verbs provider" in STRICT.log()


def the_two_ends_need_a_provider_in_common():
    with fails("no libfabric provider that works"):
        load(STRICT.url + PATH.name)


run_tests(
    (test,)
    for test in (
        reads_land_in_the_lanes_own_buffers,
        memory_that_cannot_be_registered_is_copied_to,
        the_server_pins_only_the_range_being_read,
        a_server_that_cannot_register_says_so,
        the_two_ends_need_a_provider_in_common,
    )
)
