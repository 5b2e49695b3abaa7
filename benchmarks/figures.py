"""What every benchmark returns, and the helpers they share."""

import lzma
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    aim: str = ""
    method: str = ""


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time of several tries: the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*words: object) -> None:
    """Run treeleak as a whole command."""
    subprocess.run(
        [sys.executable, "-m", "treeleak", *map(str, words)], check=True, capture_output=True
    )


def uncompressed(source: Path, target: Path) -> Path:
    """Copy the .xz files below `source` to `target`, decompressed."""
    for file in source.rglob("*.conllu.xz"):
        plain = target / file.relative_to(source).with_suffix("")
        plain.parent.mkdir(parents=True, exist_ok=True)
        plain.write_bytes(lzma.decompress(file.read_bytes()))
    return target


def peak_megabytes(*words: object) -> float:
    """The peak resident memory of treeleak as a whole command, sampled every 5 ms."""
    import psutil

    line = [sys.executable, "-m", "treeleak", *map(str, words)]
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return peak / 1e6
