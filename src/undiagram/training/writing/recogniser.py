"""Fine-tunes the recogniser for handwriting. Its convolutions stay as they are, so each line passes them once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from undiagram.detection.ocr import Ocr
from undiagram.detection.writing.hand_recogniser import line_input
from undiagram.errors import InputError
from undiagram.geometry import Array
from undiagram.runtime.models import onnxruntime
from undiagram.training.quantising.build import quantise_recogniser
from undiagram.training.quantising.graph import Graph
from undiagram.training.writing.handwritten_lines import lettered_pages, lines_on, pixels_of
from undiagram.training.writing.head import CLASSIFIER, Head
from undiagram.training.writing.printed_lines import LATIN, Fonts, phrase, symbols
from undiagram.weight_folders import RECOGNISER, original_ocr

_CREDIT = "PP-OCRv6 small by the PaddlePaddle Authors (Apache-2.0), fine-tuned on hdBPMN (CC BY 4.0) for undiagram."
_AFTER_LATIN, _SIGNS = "\u0180", "€←↑→↓✓"
_CUTS = 2  # of each handwritten line
_PRINTED = 2000  # lines, which keep the digits, signs and accents that the sketches lack
_BATCH, _RATE = 32, 1e-3

Line = tuple[Array, Array, str]  # pixels, a quad in them, and its text
Example = tuple[Tensor, str]  # the features of each step, and the text


def _lines(sketches: Path, fonts: Fonts, random: Random) -> Iterator[Line]:
    for page in lettered_pages(sketches):
        pixels = pixels_of(sketches, page)
        yield from ((pixels, quad, text) for _ in range(_CUTS) for quad, text in lines_on(page, random))
    for _ in range(_PRINTED):
        text = " ".join((symbols(random) if random.random() < 0.4 else phrase(random, random.choice(LATIN))).split())
        if (line := fonts.line(random, text)) and line[0][0, 0, 0] > 127:
            yield *line, text


def examples_of(lines: Iterable[Line]) -> list[Example]:
    model = onnx.load(RECOGNISER)
    last = next(number for number, node in enumerate(model.graph.node) if node.op_type == "AveragePool")
    del model.graph.node[last + 1 :], model.graph.output[:]
    model.graph.output.append(onnx.helper.make_empty_tensor_value_info(model.graph.node[last].output[0]))
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, 1  # it would list the weights left unused
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return [
        (torch.tensor(session.run(None, {"x": line_input(pixels, quad)})[0][0, :, 0].T).half(), text)
        for pixels, quad, text in lines
    ]


def _batches(examples: list[Example], random: Random) -> list[list[Example]]:
    """Each of lines of one length, so none is padded."""
    by_length = defaultdict[int, list[Example]](list)
    for example in random.sample(examples, len(examples)):
        by_length[len(example[0])].append(example)
    batches = [alike[start : start + _BATCH] for alike in by_length.values() for start in range(0, len(alike), _BATCH)]
    return random.sample(batches, len(batches))


def fit(head: Head, examples: list[Example], characters: list[str], epochs: int) -> None:
    random, numbers = Random(0), {character: number for number, character in enumerate(characters)}
    examples = [example for example in examples if numbers.keys() >= set(example[1])]
    batches = [batch for _ in range(epochs) for batch in _batches(examples, random)]
    optimiser = torch.optim.AdamW(head.parameters(), _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, len(batches), pct_start=0.1)
    torch.manual_seed(0)
    for batch in batches:
        features, texts = zip(*batch, strict=True)
        scores = head(torch.stack(features).float()).log_softmax(2).transpose(0, 1)
        wanted = torch.tensor([numbers[character] for text in texts for character in text])
        lengths = torch.full((len(batch),), len(scores)), torch.tensor(list(map(len, texts)))
        loss = functional.ctc_loss(scores, wanted, *lengths, reduction="sum", zero_infinity=True) / _BATCH
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(head.parameters(), 10)
        optimiser.step()
        schedule.step()


def for_latin_only() -> tuple[Graph, list[str]]:
    """The recogniser with the characters that it keeps."""
    if not (originals := original_ocr()):
        raise InputError("this starts from RapidOCR's recogniser: pip install 'undiagram[train]'")
    graph, characters = Graph(originals[1]), Ocr().characters
    kept = [number for number, character in enumerate(characters) if character < _AFTER_LATIN or character in _SIGNS]
    graph.weights |= {name: np.ascontiguousarray(graph.weights[name][..., kept]) for name in CLASSIFIER}
    return graph, [characters[number] for number in kept]


def save(graph: Graph, head: Head, characters: list[str], path: Path) -> None:
    graph.weights |= {name: values.detach().numpy() for name, values in head.weights.items()}
    quantise_recogniser(graph, path, {"credit": _CREDIT, "character": "\n".join(characters[1:-1])})


def train_handwriting(sketches: Path, fonts: Fonts, path: Path, epochs: int = 4) -> None:
    graph, characters = for_latin_only()
    fit(head := Head(graph.weights), examples_of(_lines(sketches, fonts, Random(0))), characters, epochs)
    save(graph, head, characters, path)
