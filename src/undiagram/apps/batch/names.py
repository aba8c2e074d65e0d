"""The stems of results, such that no two are alike, even on a disk that ignores case."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from typing import TypeVar

from undiagram.sources import IMAGE_SUFFIXES, INPUT_SUFFIXES

_Key = TypeVar("_Key")
TAG = r"\.p(\d+)\.\d+"  # what a document's diagram adds to the stem: its page, and its number there
_TAGGED = re.compile(f"(.*){TAG}", re.DOTALL)


def is_document(name: PurePath) -> bool:
    return name.suffix.lower() in INPUT_SUFFIXES - IMAGE_SUFFIXES


def _short_where_possible(names: dict[_Key, PurePath]) -> dict[_Key, str]:
    stems = {key: str(name.parent / name.stem) for key, name in names.items()}
    while True:
        counts = Counter(stem.casefold() for stem in stems.values())
        longer = {
            key: str(names[key])
            for key, stem in stems.items()
            if counts[stem.casefold()] > 1 and stem != str(names[key])
        }
        if not longer:
            return stems
        stems |= longer


def _moved_aside(stems: dict[_Key, str], names: dict[_Key, PurePath], blocked: set[str]) -> dict[_Key, str]:
    """A stem that is blocked gets its extension back, and then underscores until it is free."""
    taken, moved = blocked | {stem.casefold() for stem in stems.values()}, {}
    for key, stem in stems.items():
        if stem.casefold() in blocked:
            stem = str(names[key])
            while stem.casefold() in taken:
                stem += "_"
            taken.add(stem.casefold())
        moved[key] = stem
    return moved


def plain_stems(names: dict[_Key, PurePath]) -> dict[_Key, str]:
    """Pictures choose first, so that no document in the folder changes the name of a picture's result."""
    documents = {key: name for key, name in names.items() if is_document(name)}
    stems = _short_where_possible({key: name for key, name in names.items() if key not in documents})
    return stems | _moved_aside(_short_where_possible(documents), names, {stem.casefold() for stem in stems.values()})


def tagged_stems(names: dict[_Key, PurePath], stems: dict[_Key, str], others: Iterable[str]) -> dict[_Key, str]:
    """The stems that go before a tag. Whatever the tag, the two together are none of ``stems`` and ``others``."""
    tagged = (_TAGGED.fullmatch(stem.casefold()) for stem in (*stems.values(), *others))
    return _moved_aside(stems, names, {match[1] for match in tagged if match})
