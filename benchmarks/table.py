"""Prints the table of docs/performance.md, or the named parts of it. Exits with 1 if a "must reach" is missed."""

import argparse
import os
import platform
import statistics
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import first_call
import largest
import peers
import samples
import scaling
import slices
import wide
from samples import MILLION
from slider import measure
from timing import Line, spell, timed_afresh

import cutline as cl


def slider() -> Iterator[Line]:
    for name, runs in measure().items():
        limits = (50, 16) if "classes" in name else (16, 8)
        yield Line(
            f"one slider move, {name}" + (", with the rows open" if name.endswith("rows") else ""),
            f"95th percentile; {max(runs):.1f} ms in the worst run",
            statistics.median(runs),
            " ms",
            *limits,
        )


def size() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            cl.report(cl.evaluate(*samples.binary(rows)), Path(folder) / "report.html").stat().st_size
            for rows in (MILLION, 10 * MILLION)
        )
    yield Line("report size, 1M rows", f"{small:,} bytes", small / 1e6, " MB", 2, 1)
    yield Line("report size, 10M rows", f"{large:,} bytes", large / small, "× that", 1.1)
    for name, subject, options in largest.subjects():
        with tempfile.TemporaryDirectory() as folder:
            written = cl.report(subject, Path(folder) / "report.html", **options).stat().st_size
        yield Line(f"report size: {name}", f"{written:,} bytes", written / 1e6, " MB", 3)


def memory() -> Iterator[Line]:
    actual, score = samples.binary(10 * MILLION)
    cl.explore(actual[:1_000], score[:1_000])  # Modules are loaded once, whatever the number of rows.
    cases = {
        "the binary figures": (peers.binary_figures, actual, score),
        "the same, with boolean labels": (peers.binary_figures, actual == 1, score),
        "`explore`": (cl.explore, actual, score),
        "`explore`, with boolean labels": (cl.explore, actual == 1, score),
    }
    for name, (work, *arrays) in cases.items():
        tracemalloc.start()
        work(*arrays)
        peak, given = tracemalloc.get_traced_memory()[1] / 1e6, sum(array.nbytes for array in arrays) / 1e6
        tracemalloc.stop()
        yield Line(
            f"extra peak memory, 10M rows: {name}", f"{peak:.0f} MB; input {given:.0f} MB", peak / given, "×", 4, 2
        )


def imports() -> Iterator[Line]:
    runs = [[timed_afresh(f"import {name}") for name in ("cutline", "pandas")] for _ in range(9)]
    ours, theirs = map(min, zip(*runs, strict=True))
    yield Line("`import cutline`", f"{spell(ours)}; pandas {spell(theirs)}", ours / theirs, "× as long", 1.3, 1.1)


PARTS = {
    part.__name__: part
    for part in (
        *(peers.binary, peers.classes, peers.text, peers.page),
        *(first_call.first, first_call.opening, imports),
        *(wide.imagenet, wide.labels, wide.wide_memory, wide.groups, wide.models),
        slices.slices,
        *(slider, size, memory, scaling.growth),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of: {', '.join(PARTS)}")
    names = parser.parse_args().rows or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"there is no row {unknown[0]!r}. The rows are {', '.join(PARTS)}.")
    packages = ("numpy", "pandas", "scikit-learn", "rapidstats", "sliceline")
    libraries = ", ".join(f"{name} {version(name)}" for name in packages)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}\n")
    print("| Work | Measured | Result | Must reach | Aim |\n|---|---|---|---|---|")
    missed = False
    for name in names:
        for line in PARTS[name]():
            print(line, flush=True)
            missed |= not line.meets(line.must)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
