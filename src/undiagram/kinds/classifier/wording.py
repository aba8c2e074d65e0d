"""Features of the text: what it says, and how its lines stand."""

import re

import numpy as np

from undiagram.geometry import Array
from undiagram.kinds.classifier.summary import Summary
from undiagram.runtime.features import Features

_LONGEST = 120  # characters of a line that are looked at
_PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "number": r"^[-−+$(]?\d[\d.,:/ e−-]*[%kKMs)]?$",
        "one_character": r"^.$",
        "phrase": r"[^\W\d] [^\W\d]",
        "sentence": r"(?:\S+ ){6}",
        "call": r"[a-z]\((?:\)|[A-Za-z_$])",
        "visibility": r"^[-+#~] ?[A-Za-z_]\w+(?:$| ?[(:]| \w+(?:$|\())",
        "typed": r"[a-z)] ?: ?[A-Za-z][\w<>\[\]]*(?:$|[,)]| [=«<])",
        "stereotype": r"<<|«|>>|»",
        "camel_case": r"\b[a-z]+[A-Z][a-z]",
        "class_name": r"^(?:[A-Z]{1,2}[a-z]+){2,}$",
        "snake_case": r"[A-Za-z]_[A-Za-z]",
        "identifier": r"(?:\b|_)(?:id|ID|Id)\b|[a-z](?:ID|Id)\b",
        "column_type": r"(?i:varchar|\b(?:n?char|(?:big|small|tiny)int|timestamp|datetime|decimal|numeric|serial|blob))"
        r"|\b(?:INT|INTEGER|TEXT|DATE|BOOLEAN|integer)\b",
        "key": r"\b(?:PK|FK\d?|UK|NN)\b|(?i:not null|(?:primary|foreign) key)",
        "value_type": r"\b(?:[Ss]tring|str|int|bool|boolean|float|double|void)\b|\w<[A-Z]",
        "multiplicity": r"^[({]?(?:[01] ?(?:\.\.+|,) ?[1*nN]|\*)[)}]?$",
        "question": r"[?？]$",
        "answer": r"(?i:^\[?(?:yes|no|true|false|y|n)\]?$)",
        "start_or_end": r"(?i:^(?:start|begin|end|stop)$)",
        "frame": r"^(?:alt|opt|loop|par|else)\b|^\[.*\]$",
        "formula": r"=",
    }.items()
}
_ROLES = ("label", "descriptor", "pointer", "region_label")


def share(flags: Array | np.bool_ | list[bool]) -> float:
    return float(np.sum(flags) / max(np.size(flags), 1))


def _said(texts: list[str]) -> Features:
    lengths = [len(text) for text in texts] or [0]
    features = {"line_count": len(texts), "characters_mean": np.mean(lengths), "characters_max": max(lengths)}
    for name, pattern in _PATTERNS.items():
        found = [bool(pattern.search(text)) for text in texts]
        features |= {f"{name}_share": share(found), f"{name}_count": min(sum(found), 4)}
    return features


def _set(texts: list[str], boxes: Array) -> Features:
    x0, y0, x1, y1 = boxes.T
    left, right, top = (np.abs(side[:, None] - side) for side in (x0, x1, y0))
    middle, step = np.abs((x0 + x1)[:, None] - (x0 + x1)) / 2, y0 - y0[:, None]
    follows = (step > 0.7) & (step < 2.3)
    is_listed = follows & (left < 0.35) & (middle > 0.35)
    in_row, in_column = top < 0.35, (np.minimum(np.minimum(left, right), middle) < 0.35)
    is_number = np.array([bool(_PATTERNS["number"].match(text)) for text in texts], bool)
    numbers = np.unique(texts, return_inverse=True)[1]
    extent = boxes[:, 2:].max(0, initial=0) - boxes[:, :2].min(0, initial=np.inf) if texts else np.ones(2)
    is_turned = (y1 - y0 > 1.8 * (x1 - x0)) & np.array([len(text) > 2 for text in texts], bool)
    is_repeated_at_the_foot = (numbers[:, None] == numbers) & (middle < 0.5) & (step > 0.7 * extent[1])
    return {
        "text_cover": ((x1 - x0) * (y1 - y0)).sum() / max(extent.prod(), 1),
        "listed_share": share(is_listed.any(0) | is_listed.any(1)),
        "centred_share": share((follows & (middle < 0.35) & (left > 0.35)).any(1)),
        "alone_in_row_share": share(in_row.sum(1) == 1),
        "in_grid_share": share((in_row.sum(1) > 2) & (in_column.sum(1) > 2)),
        "flush_left_share": (left < 0.35).sum(1).max(initial=0) / max(len(texts), 3),
        "numbers_in_a_row": min(8, in_row[is_number][:, is_number].sum(1).max(initial=0)),
        "numbers_in_a_column": min(8, in_column[is_number][:, is_number].sum(1).max(initial=0)),
        "repeated_at_the_foot": min(4, is_repeated_at_the_foot.any(1).sum()),
        "turned_at_the_left": min(3, (is_turned & (x0 < x0.min(initial=np.inf) + 4)).sum()),
        "widest_line_share": (x1 - x0).max(initial=0) / max(extent[0], 1),
    }


def wording_features(summary: Summary) -> Features:
    texts = [words.text[:_LONGEST] for words in summary.words]
    roles = {f"{role}_text_share": share([words.role == role for words in summary.words]) for role in _ROLES}
    return _said(texts) | roles | _set(texts, summary.boxes(summary.words))
