"""Runs Tesseract, a separate program with a pack for each language."""

import csv
import io
import os
import re
import shutil
import subprocess
from functools import cache

from undiagram.errors import InputError, one_line

_NAME = r"(?:script/)?[A-Za-z][A-Za-z_]{2,30}"
_CODES = "Tesseract's code of a language, such as rus, ell, ara, kor or hin, or several joined by +"


def _output(*arguments: str, image: bytes = b"") -> str:
    # Its threads spin, which makes it many times slower on a busy machine.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    run = subprocess.run(["tesseract", *arguments], input=image, capture_output=True, env=environment)
    if run.returncode:
        raise InputError(one_line(f"tesseract failed: {run.stderr.decode(errors='replace')[-200:]}"))
    return run.stdout.decode(errors="replace")


def _debian_packages(packs: list[str]) -> str:
    return " ".join(f"tesseract-ocr-{re.sub('[_/]', '-', pack.lower())}" for pack in packs)


@cache
def checked_language(language: str) -> str:
    """Raises an InputError that says what to install."""
    if not re.fullmatch(rf"{_NAME}(\+{_NAME})*", language):
        raise InputError(f"unknown language {language!r}; give {_CODES}")
    packs = language.split("+")
    if not shutil.which("tesseract"):
        install = f"apt install tesseract-ocr {_debian_packages(packs)}, or brew install tesseract-lang"
        raise InputError(f"language {language} needs Tesseract: {install}")
    installed = _output("--list-langs").split()
    if missing := [pack for pack in packs if pack not in installed]:
        install = f"apt install {_debian_packages(missing)}, or brew install tesseract-lang"
        raise InputError(f"Tesseract has no pack for {'+'.join(missing)}; if that is its code (as rus is): {install}")
    return language


def words_in(image: bytes, *options: str) -> list[dict[str, str]]:
    """The rows of its table that are words, in the order of reading."""
    table = io.StringIO(_output("stdin", "stdout", *options, "-c", "tessedit_create_tsv=1", image=image))
    return [row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE) if (row["text"] or "").strip()]
