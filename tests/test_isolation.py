"""Native renderers run in a child process, under limits."""

import gc
import io
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from test_pdf import PAIR, pdf

import undiagram
from undiagram import InputError
from undiagram.runtime.isolation import limits, messages
from undiagram.runtime.isolation.parent import Stopped, call
from undiagram.sources.files import figures_in
from undiagram.sources.pdf import document

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400">{}<rect width="590" height="390" {}/></svg>'
SLOW_SVG = SQUARE.format('<filter id="f"><feMorphology radius="120"/></filter>', 'filter="url(#f)"').encode()
SLOW_PAGE = "/Half gs " + "/S sh " * 15_000


def do(function, *arguments):
    return call("it", f"faulty_renderer:{function}", *arguments)


def soon(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.01)
    raise AssertionError("it never happened")


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return not state or state.startswith("Z")


plain = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.just("é\0\ud800") | st.binary()


@given(st.lists(plain | st.tuples(plain, st.lists(plain))), st.binary(max_size=9))
def test_values_and_arrays_arrive_as_they_were_sent(value, before):
    array = np.arange(12.0).reshape(3, 4).T
    messages.send(pipe := io.BytesIO(), [value, before, array, np.float32(0.5)])
    received = messages.receive(io.BytesIO(pipe.getvalue()))
    assert received[:2] == [value, before] and np.array_equal(received[2], array) and received[3] == 0.5
    with pytest.raises(EOFError):
        messages.receive(io.BytesIO(pipe.getvalue()[:-1]))


def test_a_reply_holds_only_the_classes_that_were_asked_for():
    with pytest.raises(KeyError, match="Unexpected"):
        do("unexpected")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("spin", "it takes more than the limit of 0.2 s"),
        ("sleep", "it takes more than the limit of 1 s"),
        ("crash", "it crashed the renderer"),
        *[("allocate", "limit of 2 GB of memory")] * (sys.platform == "linux"),
    ],
)
def test_a_fault_costs_one_call(function, message, monkeypatch):
    first = do("pid")
    with monkeypatch.context() as patch, pytest.raises(Stopped, match=message):
        patch.setattr(limits, *(("WALL_SECONDS", 1) if function == "sleep" else ("CPU_SECONDS", 0.2)))
        do(function)
    assert has_ended(first) and do("echo", 1) == 1


def test_one_child_serves_all_threads_and_outlasts_them_and_a_refusal():
    with ThreadPoolExecutor(4) as threads:
        first = threads.submit(do, "pid").result()
        assert list(threads.map(lambda number: do("echo", number), range(50))) == list(range(50))
    with pytest.raises(ValueError, match="^two lines$"):
        do("refuse")
    assert do("pid") == first


def test_a_slow_svg_is_refused_and_is_not_tried_twice(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.5)
    with pytest.raises(InputError, match="^image: the SVG takes more than the limit of 0.5 s to render$"):
        undiagram.parse(SLOW_SVG, pixels=True)
    (vector,), child = figures_in(SLOW_SVG, "x"), do("pid")
    with pytest.raises(ValueError, match="limit of 0.5 s"):
        vector.draw()
    assert do("pid") == child


def test_a_slow_page_costs_only_itself_and_later_ones_get_less_time(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.8)
    monkeypatch.setattr(document, "_MOST_SLOW_PAGES", 1)
    monkeypatch.setattr(document, "_SECONDS_AFTER_THEM", 0.5)
    found = list(figures_in(pdf(PAIR, SLOW_PAGE, SLOW_PAGE, PAIR), "x"))
    assert [each.page for each in found if each.drawing] == [1, 4]
    assert [each.damage for each in found if each.damage] == [
        f"page {page} takes more than the limit of {seconds} s to render" for page, seconds in ((2, 0.8), (3, 0.5))
    ]


def test_two_pdfs_can_be_read_by_turns_and_after_they_are_deleted(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf(PAIR, PAIR))
    first, second = figures_in(path, "a"), figures_in(pdf(*[PAIR.replace("Cause", "Other")] * 2), "b")
    found = [next(first), next(second)]
    path.unlink()
    assert [each.drawing.texts[0].text for each in (*found, *first, *second)] == ["Cause", "Other"] * 2


@pytest.mark.parametrize("number", [signal.SIGINT, *[signal.SIGKILL] * (sys.platform == "linux")])
def test_a_busy_child_ends_with_its_call_or_its_parent(number, tmp_path):
    """The script has no ``__main__`` guard, and goes on after Ctrl-C as a notebook does."""
    (script := tmp_path / "script.py").write_text(
        "import os, signal, sys\n"
        "from undiagram.runtime.isolation import limits, parent\n"
        f"sys.path.append({str(Path(__file__).parent)!r})\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "limits.CPU_SECONDS = limits.WALL_SECONDS = 100\n"
        "try:\n"
        "    parent.call('it', 'faulty_renderer:spin', sys.argv[1])\n"
        "except KeyboardInterrupt:\n"
        "    print(parent.call('it', 'faulty_renderer:echo', input()))\n"
    )
    (note := tmp_path / "pid").touch()
    with subprocess.Popen([sys.executable, script, note], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = soon(note.read_text)
        parent.send_signal(number)
        soon(lambda: has_ended(child))
        assert parent.communicate(b"again\n")[0] == (b"again\n" if number == signal.SIGINT else b"")


def test_a_forked_daemon_has_its_own_child_which_ends_with_it():
    ours = do("pid")
    gc.collect()  # other libraries' networks, left by earlier tests, would hang the process that frees them
    with multiprocessing.get_context("fork").Pool(1) as pool:
        theirs = pool.apply_async(do, ["pid"]).get(60)
    soon(lambda: has_ended(theirs))
    assert theirs != ours == do("pid")


def test_a_child_that_was_killed_while_idle_is_replaced():
    os.kill(child := do("pid"), signal.SIGKILL)
    soon(lambda: has_ended(child))
    assert do("pid") != child


def test_ctrl_c_ends_a_server_that_is_rendering():
    script = "from undiagram.apps.cli import main; main(['serve', '--port', '0'])"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().strip()
        with ThreadPoolExecutor() as threads:
            reply = threads.submit(requests.post, f"{address}api/v1/parse", SLOW_SVG)
            soon(lambda: any(child.cpu_times().user > 0.4 for child in psutil.Process(server.pid).children()))
            server.send_signal(signal.SIGINT)
        assert reply.result().json()["detail"].endswith("since the renderer was interrupted")
