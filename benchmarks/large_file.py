"""`cutline report` on a Parquet file of 200 million rows, under a memory cap of 2 GB. Linux only.

Usage: python benchmarks/large_file.py [ROWS]
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

CAP = 2_000_000_000


def write(path: Path, rows: int) -> int:
    """One row in ten is positive, and scores are continuous. Returns the number of true positives at 0.5."""
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.execute("SET preserve_insertion_order = false")
    duckdb.sql(f"""
        SELECT label, odds / (1 + odds) AS score FROM (
            SELECT i % 10 = 0 AS label, (hash(i) + 1e0) / ((~hash(i)) + 1e0) * if(label, 2e0, 1e-1) AS odds
            FROM range({rows}) AS t(i)
        )""").write_parquet(str(path), compression="uncompressed")
    return duckdb.read_parquet(str(path)).filter("label AND score >= 0.5").shape[0]


def cap() -> None:
    """The kernel refuses the process any memory past the cap."""
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


def main(rows: int) -> None:
    with TemporaryDirectory() as folder:
        data, report = Path(folder, "scores.parquet"), Path(folder, "report.html")
        true_positives = write(data, rows)
        command = [Path(sys.executable).with_name("cutline"), "report", data, "--actual", "label", "--score", "score"]
        start = time.perf_counter()
        subprocess.run([*command, "-o", report], check=True, preexec_fn=cap, stdout=subprocess.DEVNULL)
        seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        text = report.read_text("utf-8")
        if f"{rows:,} rows" not in text or f"{true_positives:,}" not in text:
            sys.exit("The report's counts differ from DuckDB's.")
        print(f"{rows:,} rows, {data.stat().st_size / 1e9:.2f} GB of Parquet, under a cap of {CAP / 1e9:g} GB")
        print(f"{used.ru_utime + used.ru_stime:.0f} s of CPU, {seconds:.0f} s by the clock")
        print(f"{used.ru_maxrss * 1024 / 1e6:.0f} MB at the peak, and a report of {report.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200_000_000)
