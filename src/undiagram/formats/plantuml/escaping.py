"""Text that PlantUML shows as it is."""

import re

from undiagram.errors import one_line
from undiagram.formats.common import FRAGILE_SPACE

_SPECIAL = "|".join(
    (
        FRAGILE_SPACE,
        r"""["\\~]|%(?=\w+\(|PDF-)|^[!@']|/(?=')|(?<=')/""",  # quotes, escapes, the preprocessor and comments
        r"[*/_=\[{^-](?<=(.))(?=\1)|^[*#=|]|^\.(?=\.)|^-(?=[- ]*$)",  # Creole: doubled marks, lists, tables and rules
        r"<(?![ =\d])|^[<>]|(?<= )>$|(?<=>)>|&(?=#)",  # tags, stereotypes, a label's own arrow and entities
    )
)


def escaped(text: str, also: str = "") -> str:
    """``also`` is a pattern for what else is special where it stands."""
    return re.sub(_SPECIAL + f"|{also}" * bool(also), lambda match: f"<U+{ord(match[0]):04X}>", one_line(text))


def quoted(text: str) -> str:
    return f'"{escaped(text) or " "}"'


def on_line(text: str) -> str:
    """A first plus or minus would be drawn as an icon of visibility."""
    return escaped(text, "^[-+]")
