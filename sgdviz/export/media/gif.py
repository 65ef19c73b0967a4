"""A GIF written frame by frame: one palette, no dithering, and only the pixels that change.

Pillow's own `save` would hold every frame in memory, and its palette look-up shifts exact colours.
"""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Pixels = NDArray[np.uint32]
"""Colours as 0xAARRGGBB."""

_RGB = np.uint32(0xFFFFFF)
_UNCHANGED = 0
_COLOURS_AT_ONCE = 4096


class Palette:
    """Index 0 is transparent, and stands for a pixel that stays as it was."""

    def __init__(self, samples: Sequence[Pixels], exact: Sequence[int], size: int = 256) -> None:
        colours, counts = np.unique(np.concatenate(samples) & _RGB, return_counts=True)
        flat = colours[np.argsort(-counts)[: size // 4]]
        kept = _channels(np.union1d(flat, np.array(exact, np.uint32) & _RGB))
        # The rest are the blends along smoothed edges.
        edges = _channels(np.repeat(colours, np.minimum(counts, 4)))
        blends = Image.fromarray(edges[None]).quantize(size - 1 - len(kept)).getpalette()
        self.colours = np.concatenate([kept[:1], kept, np.array(blends, np.uint8).reshape(-1, 3)])[:size]
        self._index_of = np.zeros(_RGB + 1, np.uint8)

    def indices(self, pixels: Pixels) -> NDArray[np.uint8]:
        pixels = pixels & _RGB
        unseen = np.unique(pixels[self._index_of[pixels] == _UNCHANGED])
        known = self.colours[1:].astype(np.int32)
        for first in range(0, len(unseen), _COLOURS_AT_ONCE):
            some = unseen[first : first + _COLOURS_AT_ONCE]
            distances = (known * known).sum(axis=1) - 2 * _channels(some).astype(np.int32) @ known.T
            self._index_of[some] = 1 + distances.argmin(axis=1)
        return self._index_of[pixels]


def _channels(colours: Pixels) -> NDArray[np.uint8]:
    return np.stack([colours >> 16, colours >> 8, colours], axis=-1).astype(np.uint8)


class GifWriter:
    def __init__(self, file: BinaryIO, palette: Palette, size: tuple[int, int]) -> None:
        self._file = file
        self._palette = palette
        self._shown: Pixels = np.zeros(size[::-1], np.uint32)
        self._waiting: tuple[Image.Image, tuple[int, int], float] | None = None
        screen = Image.new("P", size)
        screen.putpalette(palette.colours.tobytes())
        header, _ = GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})
        file.writelines(header)

    @property
    def size(self) -> int:
        return self._file.tell()

    def add(self, pixels: Pixels, seconds: float) -> None:
        """Show these pixels from this time on."""
        changed = pixels != self._shown
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        if not len(rows):
            return
        self._write_waiting(seconds)
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        patch = np.full(changed[box].shape, _UNCHANGED, np.uint8)
        patch[changed[box]] = self._palette.indices(pixels[changed])
        self._waiting = Image.fromarray(patch), (int(columns[0]), int(rows[0])), seconds
        self._shown = pixels

    def finish(self, seconds: float) -> None:
        self._write_waiting(seconds)
        self._file.write(b";")

    def _write_waiting(self, until: float) -> None:
        """A frame states how long it lasts, which is known only when the next one comes."""
        if self._waiting:
            patch, corner, since = self._waiting
            duration = round(1000 * (until - since))
            self._file.writelines(
                GifImagePlugin.getdata(patch, corner, duration=duration, transparency=_UNCHANGED, disposal=1)
            )
