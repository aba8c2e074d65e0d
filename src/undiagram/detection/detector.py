"""The steps from a picture to its drawing."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

import cv2
import numpy as np

from undiagram.detection.blobs import boxes_with_features, find_blobs
from undiagram.detection.flat_shapes import with_flat_shapes
from undiagram.detection.frame import Frame, on_light_background
from undiagram.detection.ink import without_wide_margins
from undiagram.detection.long_lines import with_long_lines
from undiagram.detection.look_alikes import with_look_alikes_settled
from undiagram.detection.missed_blobs import missed_blobs
from undiagram.detection.neighbouring_names import cut_between_shapes
from undiagram.detection.ocr import Ocr, typical_height
from undiagram.detection.photos.straightening import View, straight_view
from undiagram.detection.rereading import reread
from undiagram.detection.text_blocks import find_blocks
from undiagram.detection.text_lines import recognise_lines
from undiagram.detection.tiles import Tiling, padded
from undiagram.detection.writing import handwriting
from undiagram.detection.writing.languages import LanguageReader
from undiagram.detection.writing.readings import Readings
from undiagram.drawing import channels
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.geometry import Array
from undiagram.picture import Picture
from undiagram.runtime.cores import cores
from undiagram.runtime.models import Model
from undiagram.runtime.scorer import Scorer
from undiagram.weight_folders import DETECTOR_IN_INTEGERS, SHIPPED, Weights, digest_of

Refiner = Callable[[list[FoundBlob], list[TextLine]], tuple[list[FoundBlob], list[TextLine]]]

_MOST_OCR_THREADS = 7
_TILING = Tiling(channels.COUNT, channels.STRIDE, most_at_once=5_000_000, context=160)


def quickest_network(weights: Weights, threads: int = 0) -> Model:
    """On a CPU, an 8-bit copy of the detector, if one was made from this very file."""
    paths = (folder / DETECTOR_IN_INTEGERS for folder in (weights.folder, SHIPPED) if weights.device == "cpu")
    for copy in (Model(path, threads) for path in paths if path.exists()):
        if copy.metadata.get("source") == digest_of(weights.detector):
            return copy
    return Model(weights.detector, threads, weights.device)


def predict_maps(network: Model, pixels: Array) -> Maps:
    wanted = network.signature.output_positions(channels.NAMES, network.path)
    pixels = padded(pixels)
    values = _TILING.run(lambda tile: network(np.stack(cv2.split(tile))[None])[0][wanted], pixels)
    return with_long_lines(Maps(pixels, values))


def drawing_of(maps: Maps, text_lines: Iterable[TextLine], scorer: Scorer, refine: Refiner | None = None) -> Drawing:
    """``refine`` corrects the blobs and the text from the full-size picture, where there is one."""
    boxes, features = boxes_with_features(maps)  # needs no text, which other threads may still be recognising
    lines = list(text_lines)
    blobs = find_blobs(maps, boxes, features, lines, scorer)
    blobs += missed_blobs(maps, blobs)
    if refine:
        blobs, lines = refine(blobs, lines)
    size = maps.pixels.shape[1], maps.pixels.shape[0]
    return Drawing(size=size, blobs=blobs, texts=find_blocks(maps, lines, blobs, scorer), maps=maps)


@dataclass(frozen=True)
class Detection:
    """A detection under way. The maps are ready, and ``finish`` waits for the text."""

    frame: Frame
    maps: Maps
    finish: Callable[[], Drawing]
    recognise: Callable[[Array], TextLine]  # a quad of the frame, at the picture's full size


class Detector:
    def __init__(self, weights: Weights, scorer: Scorer) -> None:
        self._ocr, self._scorer, self._language = Ocr(weights.device), scorer, weights.language
        self._network = quickest_network(weights)

    def straight_view(self, picture: Picture) -> View:
        return straight_view(picture, self._ocr)

    def _line_reader(self, readings: Readings, quads: list[Array], is_by_hand: bool) -> Callable[[Array], TextLine]:
        pixels = readings.pixels

        def read(quad: Array) -> TextLine:
            if is_by_hand:
                return handwriting.recognise_by_hand(self._ocr, pixels, quad, "eng" in (self._language or "eng"))
            return reread(pixels, readings.recognise(quad), self._ocr.recognise)

        if not self._language:
            return read
        reader = LanguageReader(self._ocr, pixels, quads, self._language)
        return lambda quad: reader.preferred(read(quad))

    @contextmanager
    def start(self, picture: Picture) -> Iterator[Detection]:
        """Other threads recognise the text while the caller uses the maps."""
        view = picture if isinstance(picture, View) else View(picture.pixels, picture.size, picture)
        readings = view.readings or Readings(self._ocr, on_light_background(view.pixels))
        drawn, origin = without_wide_margins(pixels := readings.pixels)
        quads = [quad + origin for quad in self._ocr.find(drawn)] if view.quads is None else view.quads
        read = self._line_reader(readings, quads, view.is_by_hand)
        frame = replace(Frame.around(drawn, typical_height(quads)), origin=origin)
        maps = predict_maps(self._network, frame.pixels)

        def recognise_at_full_size(quad: Array) -> TextLine:
            line = read(frame.to_picture(quad))
            return replace(line, quad=frame.from_picture(line.quad))

        def refine(blobs: list[FoundBlob], lines: list[TextLine]) -> tuple[list[FoundBlob], list[TextLine]]:
            lines = cut_between_shapes(blobs, lines, recognise_at_full_size)
            blobs, lines = with_flat_shapes(pixels, frame, self._ocr.recognise, blobs, lines)
            return blobs, with_look_alikes_settled(pixels, frame, blobs, lines)

        with ThreadPoolExecutor(min(max(1, cores() - 1), _MOST_OCR_THREADS)) as threads:
            lines = recognise_lines(maps, list(map(frame.from_picture, quads)), recognise_at_full_size, threads)
            yield Detection(frame, maps, lambda: drawing_of(maps, lines, self._scorer, refine), recognise_at_full_size)
