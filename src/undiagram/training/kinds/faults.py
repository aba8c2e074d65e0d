"""Gives a summary the faults of a parse, so that the classifier leans on no one sign."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.diagram.kind import Kind
from undiagram.kinds.classifier.summary import TELLING, Link, Summary, Thing
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds.invented.page import with_listings

_MISREAD: tuple[Kind, ...] = ("sequence", "class", "er", "none")  # as boxes and arrows
_ILLUSTRATED: tuple[Kind, ...] = ("flow", "labelled", "none")
_LOST = (0, 0, 0.05, 0.15)
_IDEOGRAPHS = range(0x4E00, 0x5E00)
_AS_CODE: tuple[Callable[[str], str], ...] = (
    lambda text: text.title().replace(" ", ""),
    lambda text: text.title().replace(" ", ""),
    lambda text: text.lower().replace(" ", "_"),
    lambda text: text[:1].lower() + text.title().replace(" ", "")[1:],
)


def _links(summary: Summary, kind: Kind, rng: RandomGenerator, things: list[Thing]) -> list[Link]:
    """Adds to ``things`` the texts that false links end on."""
    lost = rng.choice((0.2, 0.5, 0.9, 1) if kind in _MISREAD else (0, 0, 0, 0, 0.1, 0.1, 0.25, 0.5, 0.9))
    flipped, doubted = rng.choice(_LOST), rng.choice((0.02, 0.1, 0.3))
    unread, misread = rng.choice((0.1, 0.3, 0.6)), rng.choice((0, 0, 0, 0, 0.05, 0.15))
    has_hollow_heads = kind in ("flow", "tree") and rng.chance(0.04)

    def marker(link: Link) -> str:
        drawn = "triangle" if has_hollow_heads and link.heads else link.marker
        return rng.choice(list(TELLING.values())) if rng.chance(misread) else "" if rng.chance(unread) else drawn

    links = [
        link._replace(
            marker=marker(link),
            heads=1 - min(link.heads, 1) if rng.chance(flipped) else link.heads,
            confidence=link.confidence * (rng.uniform(0.3, 0.8) if rng.chance(doubted) else rng.uniform(0.85, 1)),
        )
        for link in summary.links
        if not rng.chance(1 if kind == "sequence" and link.confidence == 1 else lost)
    ]
    false_share = rng.choice((0, 0.1, 0.3) if kind == "sequence" else (0, 0, 0, 0.04, 0.1))
    for words in (each for each in summary.words[:60] if rng.chance(false_share)):
        if is_on_text := not things or rng.chance(0.8 if kind == "sequence" else 0.3):
            things.append(Thing(words.box, "text"))
        source = len(things) - 1 if is_on_text else rng.randrange(len(things))
        near = sorted(range(len(things)), key=lambda n: geometry.box_gap(things[n].box, things[source].box))
        links.append(Link(source, rng.choice(near[:4]), rng.chance(0.6), False, rng.chance(0.2), rng.uniform(0.2, 0.9)))
    return links


def with_faults(summary: Summary, kind: Kind, rng: RandomGenerator) -> Summary:
    if kind == "flow" and summary.things and rng.chance(0.2):
        summary = with_listings(summary, rng)
    is_technical = kind in ("flow", "tree") and rng.chance(0.2)
    missed, unsure = rng.choice((*_LOST, 0.5, 1) if kind in _MISREAD else _LOST), rng.choice((0, 0.1, 0.4))
    things = [t._replace(form="picture", symbol="") if t.symbol and rng.chance(unsure) else t for t in summary.things]
    # A round icon passes for an event, and a ball for the start of a state diagram.
    round_share, symbol = rng.choice((0, 0, 0.2, 0.7)) * (kind in _ILLUSTRATED), rng.choice(("ellipse", "dot"))
    things = [t._replace(symbol=symbol) if t.form == "picture" and rng.chance(round_share) else t for t in things]
    links = _links(summary, kind, rng, things)
    linked = {end for link in links for end in link[:2]}
    kept = [n for n, thing in enumerate(things) if (n in linked or thing.form != "text") and not rng.chance(missed)]
    numbers, noise = {old: new for new, old in enumerate(kept)}, rng.arrays()
    words, unread, is_chinese = [], rng.choice(_LOST) / 2, rng.chance(0.08)
    for each, shift in zip(summary.words, noise.normal(0, 0.07 * summary.em, (len(summary.words), 4)), strict=True):
        is_a_name = is_chinese and each.text.replace(" ", "").isalpha()
        text = "".join(map(chr, rng.sample(_IDEOGRAPHS, min(20, 1 + len(each.text) // 2)))) if is_a_name else each.text
        if is_technical and rng.chance(0.5):
            text = rng.choice(_AS_CODE)(text)
        role = "" if rng.chance(unsure / 2) else each.role
        words += [each._replace(box=tuple(np.add(each.box, shift)), text=text, role=role)] * (not rng.chance(unread))
    unseen = rng.choice(_LOST)
    slanted = rng.choice((0, 0, 0, 0.5, 0.9)) if kind == "sequence" else 0  # messages that are no rules
    return replace(
        summary,
        em=summary.em * rng.scale(0.85, 1.15),
        words=words,
        things=[things[number] for number in kept],
        links=[
            link._replace(source=numbers[link.source], target=numbers[link.target])
            for link in links
            if link.source in numbers and link.target in numbers
        ],
        rules=[
            rule
            for rule in summary.rules
            if not rng.chance(unseen + slanted * (np.argmax(geometry.size(rule.box)) == 0))
        ],
    )


def as_stated(summary: Summary) -> Summary:
    """A vector file's links are all certain, the false ones too, and their markers are not read."""
    return replace(summary, links=[link._replace(confidence=1.0, marker="") for link in summary.links])
