"""``--ray``, on a real cluster of two nodes that speaks to nothing beyond loopback."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from folders import Gate, put, results_in, wait_until
from pictures import png

from undiagram.apps.cli import main


@pytest.fixture
def environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Without this file the head asks three clouds' metadata servers where it runs, even with statistics off.
    put("home/ray_bootstrap_config.yaml", b"max_workers: 1")
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:  # the paths of sockets must be short
        yield {name: value for name, value in os.environ.items() if not name.startswith("RAY_")} | {
            "HOME": str(tmp_path / "home"),
            "RAY_TMPDIR": scratch,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "",  # or it reports that they are off
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too: loopback, and no search for a route outside
            "RAY_raylet_start_wait_time_s": "300",  # for a busy machine
            "RAY_worker_register_timeout_seconds": "300",
            "RAY_memory_monitor_refresh_ms": "0",
            # dir:// is then a store that only fsspec can reach.
            "FSSPEC_DIR_PATH": str(tmp_path / "store"),
            "FSSPEC_DIR_TARGET_PROTOCOL": "file",
        }


def kill_with_descendants(pid):
    for member in [root := psutil.Process(pid), *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            member.kill()


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, *arguments], text=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                kill_with_descendants(process.pid)


def test_a_cluster_that_loses_a_node_gives_the_local_results(environment, capsys):
    for number in range(6):
        put(f"in/{'deep/' * (number % 2)}{number}.png", png(f"Step{number} -> Next"))
    put("in/bad.png", b"no picture")
    command = ["parse", "in", "--to", "dpg,svg", "-o"]
    assert main([*command, "local"]) == 1
    gates = [Gate("in/4.png"), Gate("in/deep/1.png")]

    script = Path(__file__).with_name("two_nodes.py")
    with running(script, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cluster:
        _, address, second_node = next(line for line in cluster.stdout if line.startswith("ready")).split()
        arguments = ["-m", "undiagram", *command, "dir://out", "--ray", address]
        with Path("log").open("w") as log, running(*arguments, env=environment, stderr=log) as batch:
            # Each node has one core, so each then holds one of the two.
            wait_until(lambda: batch.poll() is not None or all(gate.is_reached() for gate in gates))
            assert batch.poll() is None, Path("log").read_text()
            assert 0 < len(results_in("store/out")) < 12
            kill_with_descendants(int(second_node))
            for gate in gates:
                gate.open()
            assert batch.wait(600) == 1

    assert "in/bad.png: not a PNG" in Path("log").read_text()
    assert len(results_in("local")) == 12
    assert results_in("store/out") == results_in("local")
    main([*command, "store/out"])
    assert capsys.readouterr().err.endswith("6 unchanged, 1 failed\n")
