"""A beam search for the text that best fits both the recogniser's steps and the list of words."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from undiagram.detection.writing.word_list import log_chance
from undiagram.geometry import Array

Step = dict[str, float]  # the chances of a few characters; "" is none
_CANDIDATES, _LEAST_CHANCE = 8, 2e-4
_BEAM = 20
_WEIGHT = 0.8  # of the words, against the recogniser
_LETTER_BONUS = 1.6  # the recogniser leaves out what it cannot make out
_LOG_CHANCES = {"space": 0.0, "digit": -3.5, "mark": -5.0}


def likely_characters(probabilities: Array, characters: Sequence[str]) -> list[Step]:
    steps: list[Step] = [{} for _ in probabilities]
    for step, number in np.argwhere(probabilities > _LEAST_CHANCE).tolist():
        steps[step][characters[number]] = float(probabilities[step, number])
    return [{c: step[c] for c in heapq.nlargest(_CANDIDATES, step, step.__getitem__)} for step in steps]


def _extended(state: tuple[float, str], character: str) -> tuple[float, str]:
    """A state is the score of the finished words, and the letters since then."""
    score, word = state
    if character.isalpha():
        return score + _LETTER_BONUS, word + character.lower()
    sort = "space" if character == " " else "digit" if character.isdigit() else "mark"
    return score + _WEIGHT * (_LOG_CHANCES[sort] + (log_chance(word, True) if word else 0)) + _LETTER_BONUS, ""


def likeliest_text(steps: list[Step]) -> str:
    states = {"": (0.0, "")}
    # Each text has two chances: that the last step wrote nothing, and that it wrote the text's last character.
    beam = {"": [1.0, 0.0]}

    def score(text: str, is_whole: bool = False) -> float:
        finished, word = states[text]
        return math.log(sum(beam[text]) + 1e-300) + finished + (_WEIGHT * log_chance(word, is_whole) if word else 0)

    for step in steps:
        before, beam = beam, defaultdict(lambda: [0.0, 0.0])
        for text, (after_gap, in_character) in before.items():
            for character, chance in step.items():
                if not character or (character == " " and text[-1:] in ("", " ")):
                    beam[text][0] += chance * (after_gap + in_character)
                    continue
                if is_repeat := text.endswith(character):
                    beam[text][1] += chance * in_character
                if (longer := text + character) not in states:
                    states[longer] = _extended(states[text], character)
                beam[longer][1] += chance * (after_gap + in_character * (not is_repeat))
        kept = heapq.nlargest(_BEAM, beam, score)
        total = sum(sum(beam[text]) for text in kept) or 1
        beam = {text: [chance / total for chance in beam[text]] for text in kept} or before
    return max(beam, key=lambda text: score(text, is_whole=True)).strip()
