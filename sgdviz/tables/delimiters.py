"""Finds the delimiter that separates a text's cells."""

import re
from typing import NamedTuple

from sgdviz.tables.cells import CURRENCIES, cell_types
from sgdviz.tables.layout import Layout, find_layout
from sgdviz.tables.progress import Steps
from sgdviz.tables.row_sources import SPACE, WIDE_SPACE, DelimitedText, Row

DELIMITERS = ("\t", ";", "|", ",", SPACE, WIDE_SPACE)
# The detector takes about 2 ms a kilobyte, and a few dozen rows tell it as much as a thousand.
DETECTOR_ROWS = 40

_STATED = re.compile(r'"?sep=([\t;|,])"?[\t;|,]*[\r\n]', re.IGNORECASE)
_SIGNS = f"[-+{CURRENCIES}]*"
_JOINED_NUMBERS = re.compile(
    rf"\d[;|\t]|[;|\t] *[-+]?\d|\d,$|,[-+]?[\d.]+(,|$)|^{_SIGNS}[\d.,]+\s+{_SIGNS}\d++(?!:)"
)


class Candidate(NamedTuple):
    """The table that one delimiter would give."""

    source: DelimitedText
    sample: list[Row]
    layout: Layout

    @property
    def body(self) -> list[Row]:
        first, width = self.layout.first_line, self.layout.width
        return [row for row in self.sample if row.line >= first and len(row.cells) == width][:DETECTOR_ROWS]

    @property
    def separates_numbers(self) -> bool:
        """Whether most rows have no cell like 5;2, which splitting 1,5;2,5 at commas leaves."""
        stuck = [
            any(
                _JOINED_NUMBERS.search(cell.strip()[:200]) and cell_types([cell]) == "t"
                for cell in row.cells[:50]
            )
            for row in self.body
        ]
        return 2 * sum(stuck) < len(stuck)


def best_delimiter(text: str, progress: float) -> Steps[Candidate | None]:
    """Tries each delimiter on the first rows, and lets CleverCSV decide between those that give numbers.

    CleverCSV alone is misled by prose and by decimal commas.
    """
    stated = _STATED.match(text)
    candidates = []
    for delimiter in stated[1] if stated else DELIMITERS:
        source = DelimitedText(text, delimiter)
        sample = source.sample()
        yield progress
        if layout := find_layout(sample, source):
            candidates.append(Candidate(source, sample, layout))
    most = max((candidate.layout.records for candidate in candidates), default=0)
    candidates = [candidate for candidate in candidates if 4 * candidate.layout.records >= most]
    candidates = [candidate for candidate in candidates if candidate.separates_numbers] or candidates
    if not candidates:
        return None
    # Spaces also pad other delimiters, so they count only where they do better.
    best = max(candidates, key=lambda candidate: (bool(candidate.layout.names), candidate.layout.records))
    rivals = {
        candidate.source.delimiter: candidate
        for candidate in candidates
        if candidate.source.delimiter not in (SPACE, WIDE_SPACE)
    }
    if len(rivals) < 2 or best.source.delimiter not in rivals:
        return best
    yield progress
    import clevercsv

    lines = next(best.source.pieces(best.layout.first_line)).lines[:DETECTOR_ROWS]
    # A clipboard can hold half a surrogate pair, on which the detector fails.
    shown = "\n".join(lines)[:16_384].encode(errors="replace").decode()
    dialect = clevercsv.Detector().detect(shown, delimiters=list(rivals))
    return rivals.get(dialect.delimiter or "", best) if dialect else best
