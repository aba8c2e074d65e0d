"""Compares recognisers on handwritten lines of the exercises that ours never saw. None uses the word list.

usage: python benchmarks/handwriting.py SKETCHES [--count 200]
"""

import argparse
from pathlib import Path
from random import Random

import cv2
from rapidfuzz.distance import Levenshtein

from undiagram.detection.ocr import Ocr, crop
from undiagram.detection.writing.hand_recogniser import read_by_hand
from undiagram.runtime.tesseract import words_in
from undiagram.training.writing.handwritten_lines import lettered_pages, lines_on, pixels_of


def tesseract(pixels, quad):
    picture = cv2.imencode(".png", crop(pixels, quad, 48, 1))[1].tobytes()
    return " ".join(word["text"] for word in words_in(picture, "--psm", "7"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sketches", type=Path)
    parser.add_argument("--count", type=int, default=200)
    arguments, random, ocr = parser.parse_args(), Random(0), Ocr()
    lines = [(page, *line) for page in lettered_pages(arguments.sketches, True) for line in lines_on(page, random)]
    readers = {
        "Tesseract": tesseract,
        "PP-OCRv6": lambda pixels, quad: ocr.recognise(pixels, quad).text,
        "fine-tuned": lambda pixels, quad: read_by_hand(pixels, quad, False).text,
    }
    errors, length = dict.fromkeys(readers, 0), 0
    for page, quad, text in random.sample(lines, arguments.count):
        pixels, length = pixels_of(arguments.sketches, page), length + len(text)
        for name, read in readers.items():
            errors[name] += Levenshtein.distance(read(pixels, quad).casefold(), text.casefold())
    for name, count in errors.items():
        print(f"{name}: {count / length:.3f} of the characters wrong")


if __name__ == "__main__":
    main()
