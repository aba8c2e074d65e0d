"""What makes a parse quick must not change what it finds."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event

import cv2
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import image, png

import undiagram
from undiagram import geometry, pipeline
from undiagram.apps.cli import main
from undiagram.box_index import BoxIndex
from undiagram.detection import ocr
from undiagram.detection.detector import predict_maps, quickest_network
from undiagram.detection.letter_size import guessed_line_height
from undiagram.drawing import channels
from undiagram.linking.tracing import routes
from undiagram.medians import median
from undiagram.runtime.cores import shared_with
from undiagram.runtime.models import Model, onnxruntime
from undiagram.training.quantising import build, rewrites, samples
from undiagram.training.quantising.balancing import balance
from undiagram.training.quantising.graph import Graph
from undiagram.weight_folders import DETECTOR, DETECTOR_IN_INTEGERS, FINDER, RECOGNISER, SHIPPED, Weights, original_ocr

FLOAT_FINDER, FLOAT_RECOGNISER = original_ocr()
WORDS = '"Read the order" -> "Check its address" -> "Ship 12 parcels"'


def test_the_ocr_in_integers_is_smaller_and_finds_the_same_words():
    pixels, in_integers, in_floats = np.asarray(image(WORDS)), ocr.Ocr(), ocr.Ocr()
    in_floats._finder, in_floats._recogniser = Model(FLOAT_FINDER), Model(FLOAT_RECOGNISER)
    in_floats._is_quick = False

    def read(engine):
        quads = [quad for quad in engine.find(pixels) if np.ptp(quad[:, 0]) > 2 * np.ptp(quad[:, 1])]  # no arrowheads
        return sorted((engine.recognise(pixels, quad) for quad in quads), key=lambda line: line.text)

    assert [line.text for line in read(in_integers)] == ["Check its address", "Read the order", "Ship 12 parcels"]
    for ours, theirs in zip(read(in_integers), read(in_floats), strict=True):
        assert ours.score == pytest.approx(theirs.score, abs=0.04)
        assert ours.box == pytest.approx(theirs.box, abs=3)
    for ours, theirs in ((FINDER, FLOAT_FINDER), (RECOGNISER, FLOAT_RECOGNISER)):
        assert ours.stat().st_size < theirs.stat().st_size / 3


@pytest.mark.parametrize(
    ("make", "source", "shipped"),
    [(build.build_finder, FLOAT_FINDER, FINDER), (build.build_recogniser, FLOAT_RECOGNISER, RECOGNISER)],
)
def test_the_shipped_ocr_is_what_the_build_makes(make, source, shipped, tmp_path):
    """Nearly, since the ranges are measured in floats, on text that Pillow draws."""
    make(source, tmp_path / "built.onnx")
    batch = ocr.as_input(cv2.resize(np.asarray(image('"Read the order" [shape=plain]')), (192, 64)))
    built, expected = Model(tmp_path / "built.onnx")(batch), Model(shipped)(batch)
    assert np.abs(built - expected).sum() < 0.15 * expected.sum()


def test_the_shipped_detector_has_an_8_bit_copy_that_sees_the_same():
    """If this fails after retraining, rebuild the copy as docs/training.md says."""
    copy, pixels = quickest_network(Weights()), np.asarray(image())
    assert copy.path.name == DETECTOR_IN_INTEGERS
    ours, theirs = (predict_maps(each, pixels).values[channels.AREAS] for each in (copy, Model(SHIPPED / DETECTOR)))
    assert np.abs(ours - theirs).sum() < 0.1 * theirs.sum()


def test_an_8_bit_copy_serves_only_the_detector_that_it_was_made_from(tmp_path):
    retrained = onnx.load(SHIPPED / DETECTOR)
    retrained.doc_string = "another"
    onnx.save(retrained, tmp_path / DETECTOR)
    shutil.copy(SHIPPED / DETECTOR_IN_INTEGERS, tmp_path)
    assert quickest_network(Weights(tmp_path)).path == tmp_path / DETECTOR
    build.build_detector(tmp_path / DETECTOR, tmp_path / DETECTOR_IN_INTEGERS)
    assert quickest_network(Weights(tmp_path)).path == tmp_path / DETECTOR_IN_INTEGERS


def test_a_clean_picture_needs_no_slow_modules_and_no_rapidocr(tmp_path):
    (path := tmp_path / "words.png").write_bytes(png(WORDS))
    program = "import sys, undiagram; undiagram.parse(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True).stdout
    slow = {"scipy.optimize", "scipy.ndimage", "scipy.spatial", "scipy.special", "networkx", "rapidocr"}
    assert not slow.intersection(loaded.split())


def test_balancing_and_exact_rewrites_leave_the_output_unchanged():
    graph, batch = Graph(FLOAT_FINDER), ocr.as_input(samples.page(np.random.default_rng(1), 128))
    for rewrite in (rewrites.enlarge_last, rewrites.means_as_pooling, rewrites.gates_in_one_step):
        rewrite(graph)
    balance(graph, [batch])
    session = onnxruntime.InferenceSession(graph.model().SerializeToString())
    expected = Model(FLOAT_FINDER)(batch)
    assert expected.max() > 0.9
    assert np.allclose(session.run(None, {"x": batch})[0], expected, atol=0.005)


@pytest.mark.parametrize(("score", "space", "heights"), [(0.99, 0, [32]), (0.9, 0, [32, 48]), (0.99, 0.2, [32, 48])])
def test_only_a_doubtful_line_is_read_at_full_height(score, space, heights):
    engine, seen = ocr.Ocr(), []
    probabilities = np.zeros((1, 3, len(engine.characters)))
    probabilities[0, [0, 1, 1, 2], [40, 0, -1, 41]] = score, 1 - space, space, score
    engine._recogniser = lambda batch: seen.append(batch.shape[2]) or probabilities
    engine.recognise(np.zeros((20, 90, 3), np.uint8), geometry.corners((0, 0, 90, 20)))
    assert seen == heights


def test_the_line_that_shows_the_way_up_is_not_read_again(monkeypatch):
    quads, read = [], ocr.Ocr.read

    def recorded(engine, pixels, quad, quickly=False):
        quads.append((quickly, *quad.round().ravel()))
        return read(engine, pixels, quad, quickly)

    monkeypatch.setattr(ocr.Ocr, "read", recorded)
    assert len(undiagram.parse(png(WORDS)).edges) == 2
    assert len(quads) == len(set(quads)) >= 3


BOXES = st.tuples(*[st.integers(0, 20)] * 4)


@given(st.lists(BOXES, max_size=12), BOXES, st.integers(0, 3))
def test_a_few_boxes_are_searched_as_many_are(boxes, box, reach):
    assert BoxIndex(boxes).near(box, reach) == BoxIndex(boxes + [(99, 99, 99, 99)] * 100).near(box, reach)


@given(st.lists(st.tuples(*[st.integers(0, 255)] * 3), min_size=1, max_size=9))
def test_the_quick_median_is_numpys(colours):
    values = np.array(colours, np.uint8)
    assert (median(values) == np.median(values, axis=0)).all()


@given(st.integers(-9, 30), st.integers(-9, 30), BOXES)
def test_one_point_is_as_far_from_a_box_as_it_is_among_many(x, y, box):
    assert geometry.box_distance(x, y, box) == pytest.approx(geometry.box_distances(np.array([[x, y]]), box)[0])


@pytest.mark.parametrize("dpi", [60, 96, 200, 500])
def test_the_guessed_line_height_is_near_the_one_that_ocr_finds(dpi):
    pixels = np.asarray(image(WORDS, dpi=dpi))
    assert guessed_line_height(pixels) == pytest.approx(ocr.typical_height(ocr.Ocr().find(pixels)), rel=0.4)


@pytest.mark.parametrize("shape", [(1, 1), (1, 3_000_000), (300, 400)])
def test_a_blank_picture_has_no_guess(shape):
    assert guessed_line_height(np.full((*shape, 3), 255, np.uint8)) is None


@pytest.mark.parametrize("seed", range(3))
def test_a_search_that_widens_finds_the_routes_of_a_full_one(seed, monkeypatch):
    pixels = np.full((300, 300, 3), 255, np.uint8)
    for start, stop in np.random.default_rng(seed).integers(10, 290, (14, 2, 2)).tolist():
        cv2.arrowedLine(pixels, start, stop, (0, 0, 0), 1, cv2.LINE_AA, tipLength=0.06)
    maps = predict_maps(Model(Weights().detector), pixels)

    def joined(small_component):
        monkeypatch.setattr(routes, "_SMALL_COMPONENT", small_component)
        return {tuple(tuple(end.point) for end in route.arrow.ends) for route in routes.find_routes(maps)}

    assert joined(0) == joined(10**9) != set()


def test_shared_jobs_run_once_each_and_keep_their_order():
    done, pool_is_busy, last_is_done = [], Event(), Event()

    def job(number):
        if number == 0:
            pool_is_busy.set()
            assert last_is_done.wait(30)
        done.append(number)
        if number == 9:
            last_is_done.set()
        return number

    with ThreadPoolExecutor(1) as pool:
        results = shared_with(pool, [partial(job, number) for number in range(10)])
        pool_is_busy.wait(30)
        assert list(results) == list(range(10))
    assert done == [*range(1, 10), 0]


def test_a_gpu_that_is_missing_gets_one_line(monkeypatch, capsys):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(undiagram.InputError, match="onnxruntime-gpu"):
        undiagram.parse(png(WORDS), device="cuda")
    with pytest.raises(SystemExit, match="2"):
        main(["parse", "any.png", "--device", "cuda"])
    (message,) = capsys.readouterr().err.splitlines()
    assert "onnxruntime-gpu" in message


@pytest.mark.parametrize(("has_gpu", "has_rapidocr"), [(True, True), (True, False), (False, True)])
def test_the_networks_that_see_pixels_ask_for_the_gpu(has_gpu, has_rapidocr, monkeypatch):
    """The stand-in computes on the CPU, and says what a session with or without a GPU would."""
    on_gpu = []

    class Session(onnxruntime.InferenceSession):
        def __init__(self, content, options, providers):
            super().__init__(content, options, ["CPUExecutionProvider"])
            on_gpu.extend([Path(content).stem] if len(providers) > 1 else [])

        def get_providers(self):
            return ["CUDAExecutionProvider"] * has_gpu + ["CPUExecutionProvider"]

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(
        onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider", "CPUExecutionProvider"]
    )
    monkeypatch.setattr(pipeline, "_parser", pipeline._parser.__wrapped__)
    if not has_rapidocr:
        monkeypatch.setitem(sys.modules, "rapidocr", None)
    if has_gpu:
        assert len(undiagram.parse(png(WORDS), device="cuda").edges) == 2
        assert sorted(on_gpu) == ["PP-OCRv6_det_small", "PP-OCRv6_rec_small"] * has_rapidocr + ["detector"]
    else:
        with pytest.raises(undiagram.InputError, match="no usable GPU"):
            undiagram.parse(png(WORDS), device="cuda")
