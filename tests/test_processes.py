"""Forks, and the CPU quota of a container."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PIL import Image
from test_pdf import PAIR, pdf

from undiagram.runtime import cores
from undiagram.runtime.forks import delaying_forks
from undiagram.runtime.quota import cpu_quota
from undiagram.sources.files import figures_in

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="200" height="80">
<rect x="9" y="9" width="90" height="50" fill="none" stroke="black"/><text x="20" y="40">Alone</text></svg>"""


def test_a_forked_process_reads_as_its_parent_does(tmp_path):
    picture, svg, document = (tmp_path / name for name in ("a.png", "a.svg", "a.pdf"))
    document.write_bytes(pdf(PAIR))
    svg.write_text(SVG)
    Image.fromarray(next(figures_in(document, "x", pixels=True)).picture.pixels).reduce(4).save(picture)
    command = [sys.executable, Path(__file__).with_name("forking.py"), picture, svg, document]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.stdout.splitlines()[:2] == ["0", "0"], run.stderr
    assert all(word in run.stdout for word in ("True", "Cause", "Effect"))


def test_a_child_may_collect_its_parents_garbage_at_once():
    script = (
        "import gc, os, signal\n"
        "os.register_at_fork(after_in_child=lambda: (signal.alarm(60), gc.collect()))\n"
        "from undiagram.runtime.models import Model\n"
        "from undiagram.weight_folders import FINDER\n"
        "gc.disable()\n"
        "cycle = [Model(FINDER, threads=2)]\n"
        "cycle.append(cycle)\n"
        "del cycle\n"
        "if not (child := os.fork()):\n"
        "    os._exit(0)\n"
        "print(os.waitpid(child, 0)[1])\n"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0\n"


def test_a_fork_waits_for_the_step_of_another_thread():
    has_begun, steps = threading.Event(), []

    def work():
        with delaying_forks():
            has_begun.set()
            threading.Event().wait(0.2)
            with delaying_forks():
                steps.append("done")

    threading.Thread(target=work).start()
    has_begun.wait()
    if not (child := os.fork()):
        os._exit(steps != ["done"])
    assert os.waitpid(child, 0)[1] == 0


def v1(folder, time):
    return {f"{folder}/cpu.cfs_quota_us": time, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("group", "root", "kind", "files", "quota"),
    [
        ("0::/", "/", "cgroup2", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", "/", "cgroup2", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", "/", "cgroup2", {"a/cpu.max": "50000 25000", "a/b/cpu.max": "max 100000"}, 2),
        ("0::/a/b:c", "/", "cgroup2", {"a/cpu.max": "800000 100000", "a/b:c/cpu.max": "50000 100000"}, 0.5),
        ("0::/a", "/", "cgroup2", {"b/cpu.max": "100000 100000"}, None),
        ("4:cpu,cpuacct:/docker/x\n3:cpuset:/y\n0::/", "/docker/x", "cgroup", v1(".", 300000), 3),
        ("4:cpu:/a/b", "/", "cgroup", v1(".", -1) | v1("a", 200000) | v1("a/b", -1), 2),
        ("4:cpu:/elsewhere", "/docker/x", "cgroup", v1(".", 100000), 1),
        ("4:cpu:/", "/", "cgroup", v1(".", -1), None),
    ],
)
def test_the_quota_is_the_least_of_a_group_and_those_above(group, root, kind, files, quota, tmp_path):
    assert cpu_quota(tmp_path) is None
    (tmp_path / "cgroup").write_text(group + "\n")
    (tmp_path / "mountinfo").write_text(
        f"1 0 8:1 / / rw - ext4 /dev/sda rw\n2 1 0:9 {root} {tmp_path}/my\\040groups rw shared:4 - {kind} none rw\n"
    )
    for name, content in files.items():
        (path := tmp_path / "my groups" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
    assert cpu_quota(tmp_path) == quota


@pytest.mark.parametrize(("quota", "count"), [(None, 64), (0.2, 1), (2.5, 3), (100, 64)])
def test_threads_follow_the_quota(quota, count, monkeypatch):
    monkeypatch.setattr(cores, "_visible", lambda: 64)
    monkeypatch.setattr(cores, "_quota", lambda: quota)
    monkeypatch.setattr(cores, "_limit", None)
    monkeypatch.setattr(os, "environ", {"OPENBLAS_NUM_THREADS": "2"})
    assert cores.cores() == count
    cores.follow_quota()
    assert os.environ.get("OPENCV_FOR_THREADS_NUM") == (str(count) if count < 64 else None)
    assert os.environ["OPENBLAS_NUM_THREADS"] == str(min(2, count))


def test_opencv_follows_the_quota_in_a_program_that_loaded_it():
    code = (
        "import cv2; from undiagram.runtime import cores; from undiagram.detection.ocr import Ocr;"
        "cv2.setNumThreads(64); cores._visible, cores._quota = lambda: 64, lambda: 3; Ocr(); print(cv2.getNumThreads())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "3\n"
