"""The names and rows of classes and entities, in the styles of several tools."""

from collections.abc import Callable

from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import words

Compartments = list[list[str]]  # the first holds the name

_VALUES = ("int", "String", "string", "bool", "void", "float", "Date", "List<Item>", "Order", "Node", "Config", "T")
_COLUMNS = ("INT", "VARCHAR(45)", "varchar", "integer", "TEXT", "timestamp", "bigint", "date", "int", "string", "str")


def _parts(rng: RandomGenerator, fewest: int = 1, most: int = 2) -> list[str]:
    return [words.noun(rng).capitalize() for _ in range(rng.randint(fewest, most))]


def _camel(parts: list[str]) -> str:
    return parts[0].lower() + "".join(parts[1:])


def _snake(parts: list[str]) -> str:
    return "_".join(parts).lower()


def class_writer(rng: RandomGenerator) -> Callable[[], Compartments]:
    case, signs = rng.choice((_camel, _camel, _camel, _snake, "".join)), rng.choice(("", "", "+", "+-#"))
    gap, form = rng.choice(("", " ")), rng.choice(("{0}: {1}", "{0} : {1}", "{1} {0}", "{0}", "{0}"))
    fields, methods, stereotypes = rng.choice((0, 1, 3, 6)), rng.choice((0, 1, 2, 2, 6)), rng.choice((0, 0, 0.3, 0.8))

    def row(suffix: str) -> str:
        return (rng.choice(signs) + gap if signs else "") + form.format(case(_parts(rng)) + suffix, rng.choice(_VALUES))

    def write() -> Compartments:
        stereotype = rng.choice(("«{}»", "<<{}>>")).format(rng.choice(("interface", "abstract", "entity")))
        arguments = ("", "", case(_parts(rng)), form.format(case(_parts(rng)), rng.choice(_VALUES)))
        return [
            [stereotype] * rng.chance(stereotypes) + ["".join(_parts(rng, 1, 3))],
            [row("") for _ in range(rng.randint(0, fields))],
            [row(f"({rng.choice(arguments)})") for _ in range(rng.randint(0, methods))],
        ]

    return write


def entity_writer(rng: RandomGenerator) -> Callable[[], Compartments]:
    """A tab parts the cells of a row."""
    case = rng.choice((_snake, _snake, _snake, "".join, _camel, lambda parts: _snake(parts).upper()))
    form = rng.choice(("{0}", "{0} {1}", "{0}\t{1}", "{0}\t{1}", "{0}: {1}", "{0} [{1}]", "{1}\t{0}"))
    key_share = rng.choice((0, 0.9, 0.9, 1, 1, 1, 1))
    keyed, most = rng.choice(("{0}", "{0}", "{1}\t{0}", "{0}\t{1}", "{0} NOT NULL")), rng.choice((3, 6, 12))
    types = rng.sample(_COLUMNS, 4)

    def row(parts: list[str], key: str) -> str:
        plain = form.format(case(parts), rng.choice(types))
        return keyed.format(plain, key) if key else plain

    def write() -> Compartments:
        name = _parts(rng)
        keys = [row([*name[: rng.randint(0, 1)], "Id"], "PK")] * rng.chance(key_share)
        keys += [row([*_parts(rng, 1, 1), "Id"], "FK") for _ in range(rng.choice((0, 0, 1, 2)) * bool(key_share))]
        return [[case(name)], keys + [row(_parts(rng), "") for _ in range(rng.randint(1, most))]]

    return write


def settings_writer(rng: RandomGenerator) -> Callable[[], Compartments]:
    """YAML or JSON, which has no name above it."""
    form = rng.choice(("{}: {}", "{}: {}", "- {}: {}", '"{}": "{}",'))

    def row() -> str:
        value = rng.choice(("", words.noun(rng), words.noun(rng).lower(), str(rng.randint(1, 9000))))
        return form.format(_camel(_parts(rng)), value).strip()

    return lambda: [[], [row() for _ in range(rng.randint(4, 14))]]
