"""The PEP 517 build backend: runs ./configure && make in a temporary folder, and packs the result.

Arguments for configure come from the `configure` setting, as in
`pip install --config-settings configure=--without-zstd .`
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Optional, Union

Settings = Optional[Mapping[str, Union[str, list[str]]]]

TOP = Path(__file__).resolve().parents[2]


def _version() -> str:
    found = re.search(r"AC_INIT\(\[csvjet\], \[(.+?)\]", (TOP / "configure.ac").read_text("utf-8"))
    assert found
    return found[1]


def _metadata() -> bytes:
    fields = (TOP / "src/python/METADATA.in").read_text("utf-8").replace("@VERSION@", _version())
    return f"{fields}\n".encode() + (TOP / "README.md").read_bytes()


def _link_sources(folder: Path) -> Path:
    """Mirrors the tree by links, less what a build in the checkout left there.

    configure refuses a source folder that is configured already or has a space in its path, and
    make would take that folder's objects for its own.
    """
    products = re.compile(
        r".*\.(o|lo|la|inc)|\.dirstamp|config\.(status|h)|stamp-h1|Makefile|libtool"
    )
    for parent, folders, files in os.walk(TOP):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and name != "__pycache__"
            and not Path(parent, name, "pyvenv.cfg").exists()
            and Path(parent, name) != folder
        ]
        mirror = folder / "source" / Path(parent).relative_to(TOP)
        mirror.mkdir()
        for name in files:
            if not products.fullmatch(name) and Path(parent, name) != TOP / "csvjet":
                (mirror / name).symlink_to(Path(parent, name))
    return folder / "source"


def _configure(folder: Path, settings: Settings) -> Path:
    """Returns the build folder."""
    given = (settings or {}).get("configure", "")
    arguments = shlex.split(given if isinstance(given, str) else " ".join(given))
    source = _link_sources(folder)
    build = folder / "build"
    build.mkdir()
    command = ["sh", f"../{source.name}/configure", "--disable-static"]
    command += ["--disable-dependency-tracking", f"CFLAGS={os.environ.get('CFLAGS', '-O2')}"]
    command += arguments
    first = subprocess.run(command, cwd=build, stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(first.stderr)
    if "no OpenCL headers" in first.stderr and "--with-opencl" not in arguments:
        print("Building for the CPU only.", file=sys.stderr)
        subprocess.run([*command, "--without-opencl"], cwd=build, check=True)
    else:
        first.check_returncode()
    return build


def _make(build: Path, *arguments: str) -> None:
    command = [os.environ.get("MAKE", "make"), f"-j{os.cpu_count() or 1}", *arguments]
    subprocess.run(command, cwd=build, check=True)


def _pack_wheel(contents: Mapping[str, bytes], command: Path, wheel_directory: str) -> str:
    """Writes a wheel of those files and the command, and returns its name."""
    stem = f"csvjet-{_version()}"
    script = f"{stem}.data/scripts/csvjet"
    files = {**contents, script: command.read_bytes()}
    # Only the stable ABI is used, and through ctypes, so one wheel serves every Python 3.
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    files[f"{stem}.dist-info/LICENSE"] = (TOP / "LICENSE").read_bytes()
    files[f"{stem}.dist-info/METADATA"] = _metadata()
    files[f"{stem}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: csvjet\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = ""
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(data)}\n"
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()

    wheel_name = f"{stem}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name == script else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel_name


@contextmanager
def _built(settings: Settings) -> Iterator[tuple[Path, Path]]:
    """The assembled package and the command, in a temporary folder."""
    with tempfile.TemporaryDirectory() as folder:
        build = _configure(Path(folder).resolve(), settings)
        # pip cannot say where it will put the command, so that holds the library too.
        _make(build, "python", "libcsvjet_la_LDFLAGS=-static")
        yield build / "src/python/site/csvjet", build / "csvjet"


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _built(config_settings) as (package, command):
        files = {
            str(path.relative_to(package.parent)): path.read_bytes()
            for path in sorted(package.rglob("*.*"))
        }
        return _pack_wheel(files, command, wheel_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    """The package stays in the checkout, as links to its sources beside the built library."""
    site = TOP / "src/python/.editable"
    with _built(config_settings) as (package, command):
        shutil.rmtree(site, ignore_errors=True)
        (site / "csvjet").mkdir(parents=True)
        for path in package.iterdir():
            source = TOP / "src/python/csvjet" / path.name
            if source.exists():
                (site / "csvjet" / path.name).symlink_to(source)
            else:
                shutil.copy(path, site / "csvjet")
        return _pack_wheel({"csvjet.pth": os.fsencode(f"{site}\n")}, command, wheel_directory)


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """The release archive, with the PKG-INFO that Python's tools look for."""
    stem = f"csvjet-{_version()}"
    with tempfile.TemporaryDirectory() as folder:
        build = _configure(Path(folder).resolve(), config_settings)
        _make(build, "distdir")
        path = Path(sdist_directory, f"{stem}.tar.gz")
        with tarfile.open(path, "w:gz", dereference=True) as archive:
            archive.add(build / stem, stem)
            entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
            entry.size = len(_metadata())
            archive.addfile(entry, io.BytesIO(_metadata()))
    return path.name
