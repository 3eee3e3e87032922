"""Each compression through the command: whole, joined, cut short, damaged, and on a pipe."""

import gzip
import os
import random
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import zlib

CSVJET = os.environ["CSVJET"]
COMMANDS = {
    "gzip": ["gzip", "-1"],
    "zstd": ["zstd", "-1"],
    "bzip2": ["bzip2", "-1"],
    "xz": ["xz", "-0"],
    "lz4": ["lz4", "-B4"],
}
OPTIONS = ["--types", "n=int64,s=string", "--delimiter", ",", "--header", "--threads", "4"]
HEADER = b"n,s\n"


def rows(count):
    rng = random.Random(count)
    return b"".join(b"%d,row%d\n" % (rng.getrandbits(40), i) for i in range(count))


def pack(command, text):
    return subprocess.run([*command, "-c"], input=text, capture_output=True, check=True).stdout


def load(data):
    command = [CSVJET, "convert", "-", "--to", "csv", *OPTIONS]
    return subprocess.run(command, input=data, capture_output=True, check=False, timeout=60)


def assert_gives(data, text):
    result = load(data)
    assert result.returncode == 0 and result.stdout == text, result.stderr


def assert_refused(data, *words):
    result = load(data)
    assert result.returncode > 0, words
    assert any(word.encode() in result.stderr for word in words), result.stderr


def flip(data, at):
    changed = bytearray(data)
    changed[at] ^= 1
    return bytes(changed)


def check_format(name, command):
    first, second = HEADER + rows(60000), rows(50)
    long, short, empty = (pack(command, text) for text in (first, second, b""))
    assert_gives(long, first)
    assert_gives(long + short + empty, first + second)
    if name == "lz4":  # libarchive takes an empty frame for the end, which must not lose rows
        assert_refused(long + empty + short, "lz4 data is corrupt")
    else:
        assert_gives(empty + long + empty + short, first + second)
    if name != "zstd":
        assert_gives(long + bytes(512), first)

    for size in (12, len(long) // 2, len(long) - 4, len(long) - 1):
        assert_refused(long[:size], f"{name} data is truncated")
    faults = f"{name} data is truncated", f"{name} data is corrupt"
    for size in (1, 3, 9, 20, len(short) - 1):
        assert_refused(long + short[:size], *faults)
    assert_refused(long + flip(short, 0), *faults)
    assert_refused(long + b"1,appended without compression\n", *faults)

    # Only the check of a sum can notice that the sum itself is wrong.
    checksum_at = {"gzip": -8, "zstd": -2, "bzip2": -3, "lz4": -2}
    index_size = (struct.unpack("<I", long[-8:-4])[0] + 1) * 4
    at = checksum_at.get(name, -12 - index_size - 1)
    assert_refused(flip(long, at), f"{name} data is corrupt")
    if name == "zstd":
        assert_gives(pack([*command, "--no-check", "--long=27"], first), first)
        assert_refused(pack([*command, "--long=28"], first), "window above 128 MiB")
    else:
        assert_refused(pack(command, pack(command, first)), "compressed twice")
    check_a_stalled_pipe(pack(command, HEADER + first[len(HEADER) :] * 4))


def check_a_stalled_pipe(data):
    """A load that needs no more rows ends, though a thread is waiting to read ahead."""
    command = [CSVJET, "check", "-", "--limit", "150000", "--chunk-size", "64K", *OPTIONS]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0
    ) as process:
        writer = threading.Thread(target=write_unless_closed, args=(process.stdin, data[:-1]))
        writer.start()
        try:
            assert process.wait(timeout=60) == 0
        finally:
            process.kill()
            writer.join()


def write_unless_closed(pipe, data):
    try:
        pipe.write(data)
    except BrokenPipeError:
        pass


def claim_window(stream, code):
    """Changes the window that the first block of an xz stream claims."""
    header = bytearray(stream[12 : 12 + (stream[12] + 1) * 4 - 4])
    header[header.rindex(b"\x21\x01") + 2] = code
    return stream[:12] + header + struct.pack("<I", zlib.crc32(header)) + stream[16 + len(header) :]


def check_xz_windows():
    text = HEADER + rows(3000)
    small = pack(["xz", "-0"], rows(10))
    for options in (
        ["--check=none"],
        ["--check=crc32", "--block-size=9000"],
        ["--check=sha256", "--block-size=200", "--threads=2"],
        ["--delta", "--lzma2=preset=0"],
    ):
        before = pack(["xz", "-0", *options], text) + bytes(8)
        assert_gives(before + claim_window(small, 30), text + rows(10))
        assert_refused(before + claim_window(small, 31), "window above 128 MiB")
    assert_refused(claim_window(small, 40), "window above 128 MiB")


def bgzf_member(text):
    member = gzip.compress(text)
    extra = struct.pack("<H2sHH", 6, b"BC", 2, len(member) + 7)
    return member[:3] + b"\4" + member[4:10] + extra + member[10:]


def check_cuts_between_members(name):
    first, second = HEADER + rows(500), rows(50)
    if name == "gzip":
        members = bgzf_member(first) + bgzf_member(second)
        assert_gives(members + bgzf_member(b""), first + second)
        assert_gives(members + gzip.compress(second), first + second + second)
        assert_refused(members, "the end marker that bgzip writes is missing")
    else:
        frames = [pack(COMMANDS[name], text) for text in (first, second)]
        whole = b"".join(struct.pack("<III", 0x184D2A50, 4, len(one)) + one for one in frames)
        assert_gives(whole, first + second)
        assert_refused(whole[: -len(frames[1])], "a frame that pzstd has announced is missing")


def check_damage_is_blamed():
    """A stored block holds its text as it is, so the changed byte makes a bad record."""
    damaged = gzip.compress(HEADER + rows(200000), 0).replace(b",row7\n", b",ro,7\n")
    # What comes before a cut is sound, whatever the file's name may suggest.
    for data, cause in (damaged, b"gzip data is corrupt"), (damaged[:-9], b"fields"):
        with tempfile.NamedTemporaryFile(suffix=" data is corrupt: ") as file:
            file.write(data)
            file.flush()
            command = [CSVJET, "check", file.name, *OPTIONS]
            result = subprocess.run(command, capture_output=True, check=False)
        assert cause in result.stderr, result.stderr


def check_a_bomb():
    """One member of 1 GB. A flush makes the same text compress to the same bytes each time."""
    line, repeats = b"1," + b"x" * 4093 + b"\n", 250
    packer = zlib.compressobj(wbits=-15)
    data = gzip.compress(HEADER) + gzip.compress(b"")[:10]
    data += (packer.compress(line * 1000) + packer.flush(zlib.Z_FULL_FLUSH)) * repeats
    result = subprocess.run(
        [CSVJET, "check", "-", *OPTIONS], input=data, capture_output=True, check=False
    )
    assert b"gzip data is truncated" in result.stderr, result.stderr
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 400 << 10


def main():
    result = subprocess.run(
        [CSVJET, "check", "-"], input=b"BZh11,x\n1,2\n", capture_output=True, check=False
    )
    assert result.returncode == 0, result.stderr
    usable = [
        name
        for name, command in COMMANDS.items()
        if shutil.which(command[0]) and b"lib" not in load(pack(command, HEADER)).stderr
    ]
    print("checking", *usable)
    for name in usable:
        check_format(name, COMMANDS[name])
    if "gzip" in usable:
        check_a_bomb()
        check_damage_is_blamed()
    for name in {"gzip", "zstd"} & {*usable}:
        check_cuts_between_members(name)
    if "xz" in usable:
        check_xz_windows()
    return 0 if usable else 77


if __name__ == "__main__":
    sys.exit(main())
