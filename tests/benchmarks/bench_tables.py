"""Loading a million rows, from the path to the two columns, beside NumPy's readers."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from sgdviz.tables.opening import open_table
from sgdviz.tables.reading import read_columns
from tests.benchmarks.timing import Figure, best_seconds, duration, within

ROWS = 1_000_000
LIMIT = 2.0


def _tables() -> Iterator[tuple[str, str, dict | None]]:
    """What it is, its text, and how NumPy reads it, where it can."""
    rows = np.random.default_rng(0).normal(50, 30, (ROWS, 6)).tolist()
    yield "2 columns", "x,y\n" + "".join(f"{r[0]:.6f},{r[1]:.6f}\n" for r in rows), {}
    wide = "x,y,a,b,c,d\n" + "".join(",".join(f"{value:.4f}" for value in r) + "\n" for r in rows)
    yield "6 columns", wide, {}
    yield "6 columns, space-aligned", wide.replace(",", "  "), {"delimiter": None}
    yield "6 columns, quoted", '"' + wide.replace(",", '","').replace("\n", '"\n"')[:-1], {"quotechar": '"'}
    european = {"delimiter": ";", "converters": lambda cell: float(cell.replace(",", "."))}
    yield "6 columns, decimal commas", wide.replace(",", ";").replace(".", ","), european
    days = np.datetime_as_string(np.datetime64("2000-01-01") + np.arange(ROWS) // 100).tolist()
    dated = "x,y\n" + "".join(f"{day},{r[1]:.4f}\n" for day, r in zip(days, rows, strict=True))
    yield "2 columns, dates", dated, {"dtype": "M8[D],f8"}
    gaps = (f"{r[0]:.4f},{'NA' if r[2] > 100 else f'{r[1]:.4f}'},{r[3]:.4f},a note\n" for r in rows)
    yield "4 columns, 5% missing", "x,y,a,b\n" + "".join(gaps), None


def _load(path: Path) -> float:
    """Returns the longest wait between two yields."""
    longest = 0.0

    def finish(steps):
        nonlocal longest
        while True:
            began = time.perf_counter()
            try:
                next(steps)
            except StopIteration as finished:
                return finished.value
            finally:
                longest = max(longest, time.perf_counter() - began)

    columns = finish(read_columns(finish(open_table(path)), 0, 1))
    assert len(columns.x) + columns.skipped == ROWS
    return longest


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        for what, text, options in _tables():
            path.write_text(text, encoding="utf-8")
            ours = best_seconds(partial(_load, path))
            reader = np.genfromtxt if options is None else np.loadtxt
            options = {"delimiter": ",", "usecols": (0, 1), **(options or {})}
            options["skip_header" if reader is np.genfromtxt else "skiprows"] = 1
            theirs = best_seconds(partial(reader, path, **options), repeats=2)
            baseline = f"numpy.{reader.__name__}, told the format: {duration(theirs)}"
            yield Figure(f"A million rows, {what}", duration(ours), baseline, f"≤ {LIMIT:g} s", ours <= LIMIT)
        yield within("Longest step of loading the last table", min(_load(path) for _ in range(3)), 0.05)
        tracemalloc.start()
        _load(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield Figure("Peak memory for it", f"{peak / 1e6:.0f} MB", f"its file: {len(text) / 1e6:.0f} MB")
