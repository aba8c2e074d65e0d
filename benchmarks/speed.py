"""Times a whole parse against plain RapidOCR on the same images, and measures memory and start-up.

usage: python benchmarks/speed.py FOLDER... [--every N]
"""

import argparse
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def measure(reader_name, images):
    """Seconds per image after one warm-up, and the process's peak memory in MB."""
    if reader_name == "undiagram":
        from undiagram import parse as read
    else:
        from rapidocr import RapidOCR

        read = RapidOCR(params={"Global.log_level": "critical"})
    read(images[0])
    seconds = []
    for image in images:
        start = time.perf_counter()
        read(image)
        seconds.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def command_seconds(*arguments):
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([Path(sys.executable).with_name("undiagram"), *arguments], check=True, capture_output=True)
        runs.append(time.perf_counter() - start)
    return statistics.median(runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth image, in order of name")
    arguments = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the baseline too
    for folder in arguments.folders:
        images = sorted(folder.iterdir())[:: arguments.every]
        for reader_name in ("undiagram", "RapidOCR"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
                seconds, peak = fresh_process.submit(measure, reader_name, images).result()
            print(
                f"{folder} ({len(images)} images) {reader_name}: mean {statistics.mean(seconds):.2f} s, "
                f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s, peak {peak:.0f} MB",
                flush=True,
            )
    example = Path(__file__).parents[1] / "examples/food-web.png"
    print(f"undiagram --help: {command_seconds('--help'):.2f} s")
    print(f"undiagram parse, from a cold start: {command_seconds('parse', example):.2f} s")


if __name__ == "__main__":
    main()
