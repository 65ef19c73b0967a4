"""Users' text, where it is set inside a sentence of ours."""

import unicodedata

_REORDERING = {"R", "AL", "AN", "RLE", "RLO", "LRE", "LRO", "RLI", "LRI"}


def isolated(text: str) -> str:
    """Right-to-left letters would pull our numbers and signs into their own order, unless fenced off."""
    if text.isascii() or _REORDERING.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\u2068{text}\u2069"
