"""Times a whole parse against plain RapidOCR on the same images, and measures memory and start-up.

It also splits a parse's CPU time between the networks and the rest, which is Python with NumPy and OpenCV.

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
import timeit
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/food-web.png"


def measure(reader_name, images):
    """Seconds per image after one warm-up, and the process's peak memory in MB."""
    if reader_name == "undiagram":
        from undiagram import parse as read
    else:
        from rapidocr import RapidOCR

        read = RapidOCR(params={"Global.log_level": "critical"})
    read(EXAMPLE)
    seconds = []
    for image in images:
        start = time.perf_counter()
        read(image)
        seconds.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def cpu_seconds(images):
    """For each network and for the rest. On one core, a network's time is that of the thread that runs it."""
    from undiagram.runtime.cores import limit_cores

    limit_cores(1)
    from undiagram import parse
    from undiagram.runtime.models import Model
    from undiagram.weight_folders import DETECTOR, DETECTOR_IN_INTEGERS, FINDER, RECOGNISER

    names = {FINDER.name: "text finder", RECOGNISER.name: "recogniser"}
    names |= dict.fromkeys((DETECTOR, DETECTOR_IN_INTEGERS), "detector")
    runs, run = [], Model.run

    def timed(model, **inputs):
        start = time.thread_time()
        output = run(model, **inputs)
        runs.append((names.get(model.path.name, "small models"), time.thread_time() - start))
        return output

    parse(EXAMPLE)
    Model.run, start, seconds = timed, time.process_time(), Counter()
    for image in images:
        parse(image)
    for name, each in runs:
        seconds[name] += each
    seconds["Python"] = time.process_time() - start - seconds.total()
    return seconds


def in_fresh_process(job, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(job, *arguments).result()


def print_shares(folder, images):
    seconds = in_fresh_process(cpu_seconds, images)
    shares = ", ".join(f"{name} {each / seconds.total():.0%}" for name, each in seconds.most_common())
    print(f"{folder}: {seconds.total() / len(images):.2f} s of CPU time on one core: {shares}", flush=True)


def command_seconds(*arguments):
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([Path(sys.executable).with_name("undiagram"), *arguments], check=True, capture_output=True)
        runs.append(time.perf_counter() - start)
    return statistics.median(runs)


def question_seconds():
    import undiagram

    diagram, question = undiagram.parse(EXAMPLE), "What happens to the foxes if the rabbits die out?"
    return timeit.repeat(lambda: diagram.ask(question, ["They starve", "They thrive"]), number=1, repeat=21)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth image, in order of name")
    arguments = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the baseline too
    for folder in arguments.folders:
        images = sorted(folder.iterdir())[:: arguments.every]
        totals = []
        for reader_name in ("undiagram", "RapidOCR"):
            seconds, peak = in_fresh_process(measure, reader_name, images)
            print(
                f"{folder} ({len(images)} images) {reader_name}: mean {statistics.mean(seconds):.2f} s, "
                f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s, peak {peak:.0f} MB",
                flush=True,
            )
            totals.append(sum(seconds))
        print(f"{folder}: {totals[0] / totals[1]:.2f} times the time of RapidOCR")
        print_shares(folder, images)
    print(f"undiagram --help: {command_seconds('--help'):.2f} s")
    print(f"undiagram parse, from a cold start: {command_seconds('parse', EXAMPLE):.2f} s")
    first, *later = question_seconds()
    print(f"a question: {statistics.median(later) * 1000:.0f} ms, and {first:.2f} s for the first")


if __name__ == "__main__":
    main()
