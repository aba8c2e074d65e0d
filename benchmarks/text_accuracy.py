"""Scores our reading of a set's texts beside that of plain RapidOCR.

usage: python benchmarks/text_accuracy.py SET RESULTS
SET lies beside score.py. RESULTS is from undiagram parse --to ai2d.
"""

import argparse
import json
import os
import re
import runpy
from collections import Counter
from pathlib import Path


def words(texts):
    return Counter(word for text in texts for word in re.findall(r"[^\W_]+", text.casefold()))


def counts(scorer, texts, truth):
    """Plain OCR does not join lines into blocks, so words are the fairer measure."""
    annotation = {"text": {n: {"id": n, "value": text} for n, text in enumerate(texts)}, "relationships": {}}
    found, true = words(texts), words(text["text"] for text in truth)
    in_words = {"words_hit": (found & true).total(), "words_found": found.total(), "words_true": true.total()}
    return scorer["score_texts"](annotation, truth) | in_words


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set", type=Path)
    parser.add_argument("results", type=Path)
    arguments = parser.parse_args()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    scorer, plain = runpy.run_path(arguments.set.parent / "score.py"), RapidOCR(params={"Global.log_level": "critical"})
    totals = {"undiagram": Counter(), "RapidOCR": Counter()}
    for image, truth in json.loads((arguments.set / "truth.json").read_bytes()).items():
        if truth.get("texts") is not None:
            ours = json.loads((arguments.results / f"{Path(image).stem}.ai2d.json").read_bytes())["text"]
            totals["undiagram"].update(counts(scorer, [text["value"] for text in ours.values()], truth["texts"]))
            totals["RapidOCR"].update(
                counts(scorer, plain(arguments.set / "images" / image).txts or (), truth["texts"])
            )
    for name, total in totals.items():
        blocks, single = (
            scorer["f1"](*(total[f"{u}_{n}"] for n in ("hit", "found", "true"))) for u in ("texts", "words")
        )
        print(f"{name}: F1 of text blocks {blocks:.3f}, of words {single:.3f}")


if __name__ == "__main__":
    main()
