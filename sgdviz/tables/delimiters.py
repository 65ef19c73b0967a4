"""Which delimiter cuts a text into its table."""

import re
from typing import NamedTuple

from sgdviz.tables.cells import CURRENCIES, sorts_of
from sgdviz.tables.layout import Layout, find_layout
from sgdviz.tables.sources import GAP, SPACE, Row, Text
from sgdviz.tables.steps import Steps

DELIMITERS = ("\t", ";", "|", ",", SPACE, GAP)
# The detector takes about 2 ms a kilobyte, and a few dozen rows tell it as much as a thousand.
DETECTOR_ROWS = 40

_STATED = re.compile(r'"?sep=([\t;|,])"?[\t;|,]*[\r\n]', re.IGNORECASE)
_SIGNS = f"[-+{CURRENCIES}]*"
_UNCUT = re.compile(rf"\d[;|\t]|[;|\t] *[-+]?\d|\d,$|,[-+]?[\d.]+(,|$)|^{_SIGNS}[\d.,]+\s+{_SIGNS}\d++(?!:)")


class Cut(NamedTuple):
    source: Text
    sample: list[Row]
    layout: Layout

    @property
    def body(self) -> list[Row]:
        first, width = self.layout.first_line, self.layout.width
        return [row for row in self.sample if row.line >= first and len(row.cells) == width][:DETECTOR_ROWS]

    @property
    def is_clean(self) -> bool:
        """Whether most rows are left with no numbers stuck together, as a comma leaves 1,5;2,5."""
        stuck = [
            any(_UNCUT.search(cell.strip()[:200]) and sorts_of([cell]) == "t" for cell in row.cells[:50])
            for row in self.body
        ]
        return 2 * sum(stuck) < len(stuck)


def best_cut(text: str, progress: float) -> Steps[Cut | None]:
    """Only delimiters that give a table with numbers are put to the detector: prose and decimal commas
    mislead it."""
    stated = _STATED.match(text)
    cuts = []
    for delimiter in stated[1] if stated else DELIMITERS:
        source = Text(text, delimiter)
        sample = source.sample()
        yield progress
        if layout := find_layout(sample, source):
            cuts.append(Cut(source, sample, layout))
    most = max((cut.layout.records for cut in cuts), default=0)
    cuts = [cut for cut in cuts if 4 * cut.layout.records >= most]
    cuts = [cut for cut in cuts if cut.is_clean] or cuts
    if not cuts:
        return None
    # Spaces also pad other delimiters, so they count only where they do better.
    best = max(cuts, key=lambda cut: (bool(cut.layout.names), cut.layout.records))
    rivals = {cut.source.delimiter: cut for cut in cuts if cut.source.delimiter not in (SPACE, GAP)}
    if len(rivals) < 2 or best.source.delimiter not in rivals:
        return best
    yield progress
    import clevercsv

    lines = next(best.source.pieces(best.layout.first_line)).lines[:DETECTOR_ROWS]
    # A clipboard can hold half a surrogate pair, on which the detector fails.
    shown = "\n".join(lines)[:16_384].encode(errors="replace").decode()
    dialect = clevercsv.Detector().detect(shown, delimiters=list(rivals))
    return rivals.get(dialect.delimiter or "", best) if dialect else best
