"""Plain Tesseract beside our reading of a diagram's texts (section 7.1 of the parse-graph paper)."""

import io
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence

from PIL import Image
from rapidfuzz import process
from rapidfuzz.distance import Indel

from undiagram.errors import InputError
from undiagram.evaluation.agreement import Tally
from undiagram.evaluation.matching import one_to_one
from undiagram.picture import Picture
from undiagram.runtime.tesseract import words_in
from undiagram.search.spellings import spelling

PAGE_MODES = {"Tesseract": 3, "Tesseract, sparse text": 11}  # its default, and the mode meant for scattered words
_SAME_TEXT = 0.8


def paragraphs(picture: Picture, page_mode: int) -> list[str]:
    if not shutil.which("tesseract"):
        raise InputError("this baseline needs the tesseract program, which Debian calls tesseract-ocr")
    Image.fromarray(picture.pixels).save(image := io.BytesIO(), "PPM")
    words = defaultdict[tuple[str, str], list[str]](list)
    for row in words_in(image.getvalue(), "--psm", str(page_mode)):
        words[row["block_num"], row["par_num"]] += row["text"].split()
    return [" ".join(each) for each in words.values() if each]


def _words(texts: Sequence[str]) -> Counter[str]:
    return Counter(word for text in texts for word in re.findall(r"[^\W_]+", text.casefold()))


def tally(found: Sequence[str], true: Sequence[str]) -> Tally:
    """Of "blocks", which match if nearly alike, and of "words", which must be equal. Punctuation alone is no block."""
    found, true = ([text for text in side if any(map(str.isalnum, text))] for side in (found, true))
    likeness = process.cdist(found, true, scorer=Indel.normalized_similarity, processor=spelling)
    pairs = sorted(zip(*(likeness >= _SAME_TEXT).nonzero(), strict=True), key=lambda pair: -likeness[pair])
    matched = len(one_to_one([(str(ours), str(theirs)) for ours, theirs in pairs]))
    found_words, true_words = _words(found), _words(true)
    return Tally(
        Counter(blocks=matched, words=(found_words & true_words).total()),
        Counter(blocks=len(found), words=found_words.total()),
        Counter(blocks=len(true), words=true_words.total()),
    )
