"""Word messages for a form, such as Galaxy's, whose users never see an option.

SPLICECOMBO_FORMS names a JSON file that maps each command to its form's wording:

    {"crossval": {"splicecombo crossval": "SpliceCombo cross-validate",
                  "--split": "'Test on'",
                  "--split random": "'Test on' set to 'Random folds'"}}
"""

import json
import logging
import os
import re
from pathlib import Path

_PHRASE = re.compile(
    r"(?<![\w/-])(?P<head>splicecombo|--[a-z][a-z-]*)(?: (?P<word>\w+(?:[.-]\w+)*))?"
)
_PREAMBLE = re.compile(r"^splicecombo \w+: error:")


def message_handler(command: str) -> logging.Handler:
    """Return the handler that prints a command's messages."""
    handler = logging.StreamHandler()
    if path := os.environ.get("SPLICECOMBO_FORMS"):
        forms = json.loads(Path(path).read_text(encoding="utf-8"))
        # Advice may be about another command's option, but this form's label wins.
        tables = *forms.values(), forms.get(command, {})
        handler.setFormatter(_Wording({k: v for t in tables for k, v in t.items()}))
    return handler


class _Wording(logging.Formatter):
    def __init__(self, phrases: dict[str, str]) -> None:
        super().__init__()
        self.phrases = phrases

    def format(self, record: logging.LogRecord) -> str:
        # A form's user knows which tool ran, and sees only the start of a message.
        text = _PREAMBLE.sub("Error:", super().format(record))
        return _PHRASE.sub(self._reword, text)

    def _reword(self, match: re.Match[str]) -> str:
        if match[0] in self.phrases or match["head"] not in self.phrases:
            return self.phrases.get(match[0], match[0])
        link = "set to " if match["word"][0].isdigit() else ""
        return f"{self.phrases[match['head']]} {link}{match['word']}"
