"""Asks questions without choices about diagrams in Mermaid, and counts the right and the misleading answers.

    python benchmarks/open_questions.py

The questions are model-written. An answer is a text, names joined by ";", or "?" where the diagram does not say.
"|" separates answers that are equally right. A misleading answer is a wrong one whose status is "answered".
"""

import argparse
import re
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import undiagram


def is_right(answer, expected):
    if expected == "?":
        return answer.status != "answered"
    return set(re.split(", | and ", answer.text.casefold())) == set(expected.casefold().split(";"))


def parsed(source, kind):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "diagram.mmd")
        path.write_text(source, "utf-8")
        return undiagram.parse(path, kind=kind)


def measured(path):
    counts = Counter()
    for entry in tomllib.loads(path.read_text("utf-8"))["diagrams"]:
        diagram = parsed(entry["source"], entry.get("kind"))
        for question, expected in entry["questions"].items():
            answer, is_answerable = diagram.ask(question), expected != "?"
            right = any(is_right(answer, each) for each in expected.split("|"))
            counts.update(questions=1, answerable=is_answerable, right=right and is_answerable)
            counts.update(misleading=not right and answer.status == "answered")
            if not right:
                print(f"  {question}  expected {expected}; got {answer.text!r} ({answer.status})")
    return "{right} of {answerable} answerable questions right; {misleading} of {questions} misleading".format_map(
        counts
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, default=sorted(Path(__file__).with_suffix("").glob("*.toml")))
    for path in parser.parse_args().sets:
        print(f"{path.name}: {measured(path)}")


if __name__ == "__main__":
    main()
