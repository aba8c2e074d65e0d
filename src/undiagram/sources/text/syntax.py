"""Steps through a source, and gives the error for one that cannot be parsed."""

import re

from undiagram.errors import one_line


def syntax_error(language: str, source: str, position: int) -> ValueError:
    if not (rest := source[position:].lstrip()):
        return ValueError(f"the {language} source is cut short")
    line, words = source.count("\n", 0, len(source) - len(rest)) + 1, one_line(rest.partition("\n")[0][:30])
    return ValueError(f"line {line} of the {language} source is not understood at '{words}'")


class MermaidScanner:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _need(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := self._take(pattern)):
            raise syntax_error("Mermaid", self._text, self._at)
        return match
