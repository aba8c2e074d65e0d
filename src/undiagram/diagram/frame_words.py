"""How the later branches of a sequence's frames are named."""

import re

BRANCHES = {"alt": "else", "par": "and", "critical": "option"}


def branch_name(frame_name: str, condition: str) -> str:
    """As Mermaid and PlantUML write it, such as ``else [no stock]``. A drawing leaves the word unwritten."""
    word = BRANCHES.get(re.split(r"\W", frame_name.lower(), maxsplit=1)[0], "else")
    condition = condition.strip().removeprefix("[").removesuffix("]").strip()
    return word if condition.lower() in ("", word) else f"{word} [{condition}]"
