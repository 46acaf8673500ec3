"""The time and peak memory of adding many targets and exporting many businesses.

Run from the checkout: python -m scripts.benchmark.scale
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scrape_yp.leads import cities
from scripts.benchmark.big_database import COMPANIES, store_companies


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (100_000, 1_000_000, 1_000_100):
            _write_targets(folder / "targets.csv", count)
            _measure(
                f"add {count:,} targets", folder / str(count), "add", "--targets", "../targets.csv"
            )
        if os.fork() == 0:  # in a child, as a process inherits its parent's peak memory
            store_companies(folder / "leads/data/scrape-yp.db")
            os._exit(0)
        os.wait()
        for ending in ("csv", "jsonl", "xlsx"):
            _measure(f"export {COMPANIES:,} to {ending}", folder / "leads", "export", f"a.{ending}")


def _write_targets(path: Path, count: int) -> None:
    places = cities.everywhere()[:1000]
    with path.open("w", encoding="utf-8") as file:
        file.write("category,city,state\n")
        for n in range(count):
            trade, place = divmod(n, len(places))
            file.write(f"trade {trade},{places[place].name},{places[place].state}\n")


def _measure(label: str, folder: Path, *arguments: str) -> None:
    folder.mkdir(exist_ok=True)
    command = [
        sys.executable,
        str(Path("run.py").resolve()),
        *arguments,
        "--base-url=http://127.0.0.1",
    ]
    start = time.monotonic()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    code = os.waitstatus_to_exitcode(status)
    print(f"{label}: {time.monotonic() - start:.1f} s, {megabytes:.0f} MB, exit {code}", flush=True)


if __name__ == "__main__":
    main()
