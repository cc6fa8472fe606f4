"""The README's examples, so that what is measured is what is printed."""

import re
from pathlib import Path

README = (Path(__file__).resolve().parent.parent / "README.md").read_text(encoding="utf-8")


def block(words):
    """Return the one block of code that holds these words."""
    (code,) = [code for code in re.findall(r"(?s)```\w+\n(.*?)```", README) if words in code]
    return code


def defined_by(words):
    """Run that block, and return the names that it defines."""
    names = {}
    exec(block(words), names)
    return names
