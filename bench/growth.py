#!/usr/bin/env python3
"""Show how the command's time and peak memory grow when one measure of its input grows tenfold.

Neither should grow much more than tenfold. Caches add a little, and a square law gives a hundred.
"""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

Maker = Callable[[int], str]


def listed(pattern: str, count: int, separator: str = ",") -> str:
    return separator.join(pattern.format(i) for i in range(count))


def rows(count: int) -> str:
    """Every `n` differs, and they are in no order."""
    lines = (f"{i * 7919 % 1000003},{i % 997}.25,item {i},2031-01-02\n" for i in range(count))
    return "n,price,name,day\n" + "".join(lines)


def wide(count: int, value: str = "{}") -> str:
    return listed("c{}", count) + "\n" + (listed(value, count) + "\n") * 20


def staircase(count: int) -> str:
    """Each column has its first value in a row of its own, and so gets its type there."""
    steps = ("," * i + "1" + "," * (1999 - i) + "\n" for i in range(0, 2000, 2000 // count))
    return listed("c{}", 2000) + "\n" + "".join(("," * 1999 + "\n") * 4 + step for step in steps)


@dataclass
class Case:
    name: str
    usual: int
    text: Maker
    command: str = "check"
    job: Maker = lambda _: ""
    files: bool = field(default=False, kw_only=True)  # the text is then of the file of that number


def outputs(name: str, usual: int, text: Maker) -> Iterable[Case]:
    yield Case(name, usual, text)
    for suffix in ("arrow", "parquet", "csv", "jsonl"):
        yield Case(f"{name}, to .{suffix}", usual, text, f"convert -o out.{suffix}")


def by_column(key: str, pattern: str, separator: str = ",") -> Case:
    return Case(f"columns in {key}", 10_000, wide, job=option(key, pattern, separator))


def option(key: str, pattern: str, separator: str = ",", within: str = "{}") -> Maker:
    return lambda count: f"{key} = " + within.format(listed(pattern, count, separator))


def few_rows(_: int) -> str:
    return rows(1000)


CASES = [
    *outputs("rows", 300_000, rows),
    *outputs("columns", 10_000, wide),
    *outputs("bytes in a record", 10_000_000, lambda n: 'a,b\n1,"' + 'one,""\n' * (n // 7) + '"\n'),
    Case("columns, head", 10_000, wide, "head"),
    Case("columns, schema", 10_000, wide, "schema"),
    Case("columns of text", 10_000, lambda n: wide(n, "x{}"), "convert -o out.parquet"),
    Case("columns of one name", 10_000, lambda n: listed("c", n) + "\n" + listed("1", n)),
    Case("columns with a notice", 10_000, lambda n: wide(n, "01/02/2031")),
    Case("columns with a late misfit", 10_000, lambda n: wide(n) + listed("x", n)),
    Case("columns that start late", 200, staircase, "convert -o out.arrow"),
    Case("digits in a number", 3_000_000, lambda n: "a,b\n1,0." + "3" * n),
    Case("files", 1000, lambda _: rows(20), "convert -o out.arrow", files=True),
    Case(
        "files, filename-column", 1000, lambda _: rows(20), "check --filename-column f", files=True
    ),
    Case(
        "files with a notice",
        1000,
        lambda _: "title\n" + rows(20) + "x\n",
        "check --on-error skip --rejects r",
        files=True,
    ),
    Case(
        "bad rows", 100_000, lambda n: rows(2000) + "1,2\n" * n, "check --on-error skip --rejects r"
    ),
    Case("bad values", 100_000, rows, "check --on-error null --types name=int8 --rejects r"),
    Case(
        "bad values in a row",
        10_000,
        lambda n: wide(n, "x"),
        "check --on-error null",
        option("types", "c{}=int8"),
    ),
    Case(
        "lines in skip-footer", 100_000, lambda n: rows(2 * n), job=lambda n: f"skip-footer = {n}"
    ),
    Case("groups", 300_000, rows, "check --group-by name --select name,sum(price),max(day)"),
    Case("groups, spilled", 300_000, rows, "check --group-by name --memory-limit 32M"),
    Case("distinct rows", 300_000, rows, "check --distinct"),
    Case("sorted rows", 300_000, rows, "check --sort-by n"),
    Case("sorted rows, by text", 300_000, rows, "check --sort-by 'day, name desc'"),
    Case("sorted rows, spilled", 300_000, rows, "check --sort-by name --memory-limit 32M"),
    Case("columns, filtered", 10_000, wide, "check --where c1=1"),
    Case("columns, distinct", 10_000, wide, "check --distinct"),
    Case("columns, sorted", 10_000, wide, "check --sort-by c1"),
    by_column("columns", "c{}"),
    by_column("names", "n{}"),
    by_column("types", "c{}=int32"),
    by_column("defaults", "c{}=0"),
    by_column("select", "c{0} + 1 as d{0}"),
    by_column("group-by", "c{}"),
    by_column("sort-by", "c{}"),
    by_column("where", "c{0} = {0}", " and "),
    Case("aggregates", 10_000, wide, job=option("select", "sum(c{})")),
    Case("numbers in a list", 5000, few_rows, job=option("where", "{}", within="n in ({})")),
    Case("texts in a list", 5000, few_rows, job=option("where", "'{}'", within="name in ({})")),
    Case("terms joined by or", 5000, few_rows, job=option("where", "n = {}", " or ")),
    Case("parts of a pattern", 5000, few_rows, job=option("where", "{}", "%", "name like '{}'")),
]


def measure(case: Case, size: int, program: Path, options: list[str]) -> tuple[float, float]:
    """Returns the seconds, as the best of up to three short runs, and the peak MiB."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = {f"{i}.csv": i for i in range(size)} if case.files else {"in.csv": size}
        for path, number in inputs.items():
            (folder / path).write_text(case.text(number))
        (folder / "job").write_text(case.job(size))
        # A child of this process would start with this process's peak.
        command = ["time", "-o", "peak", "-f", "%M", str(program), *shlex.split(case.command)]
        seconds: list[float] = []
        while len(seconds) < 3 and sum(seconds) < 1:
            start = time.perf_counter()
            done = subprocess.run(
                [*command, "--job", "job", *options, *inputs],
                cwd=folder,
                env={**os.environ, "LD_LIBRARY_PATH": str(program.parent)},
                capture_output=True,
                check=False,
            )
            seconds.append(time.perf_counter() - start)
            if done.returncode:
                raise SystemExit(f"{case.name}, {size}: {done.stderr.decode()[-300:]}")
        return min(seconds), int((folder / "peak").read_text()) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to csvjet.")
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--only", default="", help="run the cases with this in their names")
    arguments, options = parser.parse_known_args()
    program = arguments.build.resolve() / ".libs" / "csvjet"
    print("| Tenfold | From | ms | ms after | Times | MiB | MiB after | Times |")
    print("| --- |" + " ---: |" * 7)
    for case in CASES:
        if arguments.only in case.name:
            seconds, peak = measure(case, case.usual, program, options)
            later, higher = measure(case, 10 * case.usual, program, options)
            print(
                f"| {case.name} | {case.usual:,} | {1000 * seconds:.0f} | {1000 * later:.0f} "
                f"| {later / seconds:.1f} | {peak:.0f} | {higher:.0f} | {higher / peak:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
