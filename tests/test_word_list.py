import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from undiagram.detection.writing.decoding import likeliest_text
from undiagram.detection.writing.word_list import WORD_LIST
from undiagram.training.writing.word_list import write_word_list


def steps(*chances):
    """A character each, with a gap after it."""
    return [step for each in chances for step in (each if isinstance(each, dict) else {each: 1.0}, {"": 1.0})]


@pytest.mark.parametrize(
    ("seen", "text"),
    [
        (steps(*"ban", {"h": 0.6, "k": 0.4}), "bank"),
        (steps(*"ma", {"": 0.9, "r": 0.1}, *"ket"), "market"),
        (steps(*"new", {"": 0.7, " ": 0.3}, *"Window"), "new Window"),
        (steps(*"Pr", {"ü": 0.9, "u": 0.1}, *"fung"), "Prüfung"),
        (steps(*"k", {"8": 0.999, "e": 0.001}, "s"), "k8s"),
        ([{"o": 1.0}, {"o": 1.0}, {"f": 1.0}, {"": 1.0}, {"f": 1.0}], "off"),
        ([{}, {"": 1.0}], ""),
    ],
)
def test_words_settle_only_what_is_in_doubt(seen, text):
    assert likeliest_text(seen) == text


@given(st.text("abxyzQ19+()_é字 ", max_size=30))
def test_what_the_recogniser_is_sure_of_stays(text):
    assert likeliest_text(steps(*text)) == " ".join(text.split())


def test_the_shipped_word_list_is_the_one_that_training_writes(tmp_path):
    write_word_list(path := tmp_path / "words.gz")
    assert gzip.decompress(path.read_bytes()) == gzip.decompress(WORD_LIST.read_bytes())
