"""Measures every figure in docs/figures.md and docs/papers.md, each beside its baseline.

    python benchmarks/figures.py DATA [--only SECTION...] [-o runs/figures]

DATA holds bench/, the test sets with their scorer, and ai2d/. What each section prints is kept in SECTION.txt.
"""

import argparse
import shlex
import subprocess
import sys
import time
from itertools import product
from pathlib import Path

SETS = ("flowcharts", "architecture", "science")
OTHER_SETS = ("trees", "models", "processes", "sequences", "schemas", "sketches", "others")
SMOL, SIGLIP = "HuggingFaceTB/SmolVLM-256M-Instruct", "google/siglip-base-patch16-224"
IMAGES = " ".join(f"{{bench}}/{name}/images" for name in SETS)
SCIENCE_QUESTIONS = "undiagram eval qa {ai2d} --split all --parses pixels --images {bench}/science/images"


def parsed(name, selector="astar"):
    formats = f"--to graph,ai2d,dpg --selector {selector}"
    return f"undiagram parse {{bench}}/{name}/images {formats} -o {{out}}/{selector}/{name} --jobs 2"


def accuracy():
    yield from map(parsed, SETS + OTHER_SETS)
    yield "undiagram parse {bench}/drawn/files --to graph -o {out}/astar/drawn"
    yield "{here}/thirds.py {bench} {out}/astar"
    yield "{here}/warning_rates.py {bench} {out}/astar"
    yield "{here}/photos.py {bench}/flowcharts"
    for selector, name in product(("dsdp", "greedy"), SETS):
        yield parsed(name, selector)
        yield f"{{bench}}/score.py {{bench}}/{name} {{out}}/{selector}/{name}"
    yield "{here}/link_errors.py {bench} {out}/astar"
    yield "{here}/text_accuracy.py {bench}/science {out}/astar/science"


def parse_graphs():
    yield "undiagram train diagrams --count 600 --assets {assets} -o {out}/generated"
    yield "undiagram eval parsing {out}/generated"
    yield "undiagram eval parsing {ai2d} --split all"
    yield "undiagram eval parsing {ai2d} --proposals simulated"
    yield "undiagram train parser {ai2d} --proposals simulated -o {out}/ai2d-weights"
    yield "undiagram eval parsing {ai2d} --proposals simulated --weights {out}/ai2d-weights"
    yield "{here}/ai2d_round_trip.py {ai2d}"


def structural(*variants):
    for name, count in (("flowcharts", 4), ("science", 8)):
        folder = f"{{out}}/questions/{name}"
        yield f"{{here}}/structural_questions.py {{bench}}/{name} {folder} --per-diagram {count}"
        for flags in variants:
            yield f"undiagram eval qa {folder} --parses pixels --images {{bench}}/{name}/images {flags}"


def questions():
    for flags in ("", "--hide-labels", "--parses labels"):
        yield f"undiagram eval qa {{ai2d}} {flags}"
    yield SCIENCE_QUESTIONS
    yield "{here}/open_questions.py"
    yield from structural("", "--no-choices")


def language_model(answerer):
    yield f"{SCIENCE_QUESTIONS} --model {SMOL} --answerer {answerer}"
    yield from structural(f"--limit 100 --model {SMOL} --answerer {answerer}")


def dqa():
    runs = [
        (f"--inputs {inputs} --preset {preset} --seed {seed}", "--parses labels")
        for inputs, preset, seed in product(("question", "ocr", "facts"), ("paper", "quick"), range(3))
    ]
    pictured = "--parses pixels --images {bench}/science/images"
    runs += [
        (f"--inputs {inputs} --preset paper --seed {seed} --image-encoder vgg16.tv_in1k", pictured)
        for inputs, seed in product(("image", "image+ocr", "facts"), range(3))
    ]
    for number, (training, cases) in enumerate(runs):
        yield f"undiagram train qa {{ai2d}} {training} {cases} -o {{out}}/dqa/{number}"
        yield f"undiagram eval qa {{ai2d}} {cases} --answerer dqa --weights {{out}}/dqa/{number}"
    yield "undiagram eval qa {ai2d} --parses labels --answerer dqa"


def baselines():
    yield "undiagram eval baseline tesseract {bench}/science"
    yield "undiagram train diagrams --count 100 --assets {assets} -o {out}/tested"
    yield "undiagram train diagrams --count 500 --seed 1 --assets {assets} -o {out}/trained"
    yield "undiagram eval baseline regression {out}/tested --train {out}/trained"
    yield "undiagram eval parsing {out}/tested"


def mermaid():
    for side, name in product((1024, 512), SETS):
        flags = f"--model HuggingFaceTB/SmolVLM-500M-Instruct --side {side} --limit 20"
        yield f"undiagram eval baseline mermaid {{bench}}/{name} {flags} -o {{out}}/mermaid/{side}/{name}"


def search():
    yield from map(parsed, SETS)
    yield "undiagram index {bench} -o {out}/bench.index"
    yield "{here}/search_links.py {out}/bench.index {out}/astar " + " ".join(f"{{bench}}/{name}" for name in SETS)
    yield "{here}/search_time.py {out}/astar {out}/large.index"


SECTIONS = {
    "accuracy": accuracy(),
    "parse-graphs": parse_graphs(),
    "questions": questions(),
    "with-model": language_model("reasoner"),
    "model-alone": language_model("model"),
    "dqa": dqa(),
    "baselines": baselines(),
    # After baselines, and with OpenCV's contributed modules on PYTHONPATH.
    "edge-boxes": [f"undiagram eval baseline edge-boxes {data} --split all" for data in ("{out}/tested", "{ai2d}")],
    "mermaid": mermaid(),
    "our-encoder": ["undiagram probe undiagram --sample 2700 -o {out}/our-probe"],
    "other-encoders": [
        f"undiagram probe {SIGLIP} facebook/dinov2-small --sample 2700 -o {{out}}/probe",
        f"{{here}}/probe_time.py {SIGLIP} {{out}}/probe",
    ],
    "search": search(),
    "speed": [
        f"{{here}}/speed.py {IMAGES} --every 10",
        f"{{here}}/selection_time.py {IMAGES} --every 8",
        "{here}/scaling.py",
    ],
    "vector-files": [
        "undiagram parse {bench}/drawn/files --to graph -o {out}/drawn",
        "{bench}/score.py {bench}/drawn {out}/drawn",
        "{here}/vector_files.py {bench}/drawn/files",
    ],
    "batches": ["{here}/document_time.py", "{here}/large_batch.py", "{here}/export_scaling.py"],
}


def run(command, places, log):
    words = [word.format_map(places) for word in command.split()]
    start, program = time.perf_counter(), [sys.executable, "-B", *["-m"] * (words[0] == "undiagram")]
    result = subprocess.run(program + words, stdout=subprocess.PIPE, encoding="utf-8")
    for stream in (sys.stdout, log):
        print(f"$ {shlex.join(words)}\n{result.stdout}({time.perf_counter() - start:.0f} s)\n", file=stream, flush=True)
    return result.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, metavar="SECTION", help="%(choices)s")
    parser.add_argument("--assets", type=Path, default="runs/assets.zip", help="from undiagram train assets")
    parser.add_argument("-o", "--output", type=Path, default="runs/figures")
    arguments = parser.parse_args()
    places = {name: arguments.data / name for name in ("bench", "ai2d")}
    places |= {"here": Path(__file__).parent, "out": arguments.output, "assets": arguments.assets}
    arguments.output.mkdir(parents=True, exist_ok=True)
    failed = []
    for section in dict.fromkeys(arguments.only):
        with (arguments.output / f"{section}.txt").open("w", encoding="utf-8") as log:
            if not all(run(command, places, log) for command in SECTIONS[section]):
                failed.append(section)
    return f"these sections stopped at an error: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
