"""A press as a picture and, if it plays, as the pixels that change from frame to frame."""

import io
import time
import zlib
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sgdviz.export.media.films import frame_positions, palette_of, pixels_at, pixels_of
from sgdviz.export.media.gif import Palette, Pixels
from sgdviz.export.media.web.cards import OffscreenCards
from sgdviz.export.work import Work, between
from sgdviz.lessons.presses import Press
from sgdviz.race.timeline import RACE_SECONDS

FRAMES = 100
_FEWEST_FRAMES = 4
# Fewer colours deflate better.
_COLOURS = 96
_SHADED_COLOURS = 192
_FIRST_FRAME_SHARE = 0.15
# Repeating a few unchanged pixels takes less room than starting a new run.
_LONGEST_GAP = 3


@dataclass(frozen=True)
class Allowance:
    """What one film may take. It shows fewer frames to keep to this."""

    size: float
    seconds: float


@dataclass(frozen=True)
class Still:
    width: int
    heights: tuple[int, int]
    """Of the large plot, and of the cards below it."""
    pngs: tuple[bytes, bytes]
    words: str


@dataclass
class Film:
    """`resources/handout/player.js` plays it."""

    colours: bytes
    """Red, green and blue for each index."""
    changes: bytes = b""
    """Deflated. For each frame: the number of runs of pixels; for each run the pixels to skip and then its
    length; and then the runs' colour indices. The numbers have 32 bits, stored a byte of each at a time."""
    seconds: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    left_out: int = 0


@dataclass(frozen=True)
class Drawn:
    """A press as it is drawn: at rest, or from the start of its race to the end."""

    first: Still
    film: Film | None = None
    last: Still | None = None


def draw_press(cards: OffscreenCards, press: Press, allowance: Allowance) -> Work[Drawn]:
    plan = cards.race.plan
    colours = _COLOURS if plan.scene.surface == "flat" else _SHADED_COLOURS
    cards.present(press)
    yield from cards.move_to(cards.rests_at)
    end, end_words = pixels_of(cards), cards.in_words()
    if press.act not in ("play", "step") or not plan.stops_at:
        return Drawn(_still(cards, end, palette_of(cards, [end], colours), end_words))

    positions = frame_positions(plan, FRAMES, plan.stops_at)
    early = yield from pixels_at(cards, list(positions.values())[len(positions) // 8])
    # Like a question, the first frame gives nothing away.
    cards.present(replace(press, act="ask"))
    yield from cards.move_to(0)
    start = pixels_of(cards)
    palette = palette_of(cards, [start, early, end], colours)
    first = _still(cards, start, palette, cards.in_words())
    recorder = _Recorder(palette, start, first.words)

    cards.present(press)
    began = time.perf_counter()
    for frame, position in positions.items():
        if not 0 < position < plan.stops_at:
            continue
        share = frame / FRAMES
        allowed = _FIRST_FRAME_SHARE + (1 - _FIRST_FRAME_SHARE) * share
        spent = max(recorder.size / allowance.size, (time.perf_counter() - began) / allowance.seconds)
        if spent > allowed and len(recorder.film.seconds) > share * _FEWEST_FRAMES:
            recorder.film.left_out += 1
            continue
        yield from between(share, share, cards.move_to(position, playing=press.act == "play"))
        recorder.add(pixels_of(cards), share * RACE_SECONDS, cards.in_words())
        yield share
    recorder.add(end, RACE_SECONDS, end_words)
    return Drawn(first, recorder.finish(), _still(cards, end, palette, end_words))


class _Recorder:
    def __init__(self, palette: Palette, start: Pixels, words: str) -> None:
        self._palette = palette
        self._pixels = np.zeros(start.size, np.uint32)
        self._indices = np.zeros(start.size, np.uint8)
        self._deflater = zlib.compressobj()
        self._deflated = bytearray()
        self.film = Film(palette.colours.tobytes())
        self.add(start, 0, words)

    @property
    def size(self) -> int:
        return len(self._deflated)

    def add(self, pixels: Pixels, seconds: float, words: str) -> None:
        flat = pixels.ravel()
        changed = np.flatnonzero(flat != self._pixels)
        indices = self._palette.indices(flat[changed])
        differs = indices != self._indices[changed]
        self._pixels, self._indices[changed] = flat, indices
        changed = changed[differs]
        starts = changed[np.diff(changed, prepend=-flat.size) > _LONGEST_GAP + 1]
        ends = changed[np.diff(changed, append=2 * flat.size) > _LONGEST_GAP + 1] + 1
        lengths = ends - starts
        covered = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        skips = starts - np.append(0, ends)[:-1]
        for part in (*map(_by_byte, (np.array([len(starts)]), skips, lengths)), self._indices[covered].data):
            self._deflated += self._deflater.compress(part)
        self._deflated += self._deflater.flush(zlib.Z_SYNC_FLUSH)
        self.film.seconds.append(round(seconds, 2))
        self.film.words.append(words)

    def finish(self) -> Film:
        self.film.changes = bytes(self._deflated + self._deflater.flush())
        return self.film


def _by_byte(numbers: NDArray[np.int64]) -> bytes:
    """The high bytes are nearly all zero, and deflate to nothing when they stand together."""
    return numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes()


def _still(cards: OffscreenCards, pixels: Pixels, palette: Palette, words: str) -> Still:
    main, rest = np.split(palette.indices(pixels), [cards.main_height])
    return Still(pixels.shape[1], (len(main), len(rest)), (_png(main, palette), _png(rest, palette)), words)


def _png(indices: NDArray[np.uint8], palette: Palette) -> bytes:
    image, file = Image.fromarray(indices), io.BytesIO()
    image.putpalette(palette.colours.tobytes())
    image.save(file, "png")
    return file.getvalue()
