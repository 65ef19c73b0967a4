"""The race as a film, at the pace at which the window plays it. Frames are written as they are drawn."""

import math
from dataclasses import astuple
from fractions import Fraction
from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor

from sgdviz.export.gif import GifWriter, Palette, Pixels
from sgdviz.export.studio import Studio
from sgdviz.export.work import Work, between
from sgdviz.race.pace import RACE_SECONDS
from sgdviz.race.plan import Plan

# A GIF counts time in hundredths of a second, so the rate must divide 100.
FRAMES_PER_SECOND = 25
HOLD_SECONDS = 2
GIF_BYTES = 4_500_000
"""At 1280×720 and below, before the last frame. A larger film gets more in proportion."""
_FRAMES = round(RACE_SECONDS * FRAMES_PER_SECOND)
_FIRST_FRAME_SHARE = 0.15


def write_gif(studio: Studio, draft: Path) -> Work[list[str]]:
    shots = _shots(studio.race.plan)
    palette = yield from between(0, 0, _palette(studio, list(shots.values())))
    budget = GIF_BYTES * max(1, math.prod(studio.size) / (1280 * 720))
    left_out = 0
    with draft.open("wb") as file:
        gif = GifWriter(file, palette, studio.size)
        for frame, position in shots.items():
            share = frame / _FRAMES
            # A busy picture shows fewer frames a second, so that the file stays small enough to mail.
            if share == 1 or gif.size <= budget * (_FIRST_FRAME_SHARE + (1 - _FIRST_FRAME_SHARE) * share):
                pixels = yield from between(share, share, _shoot(studio, position))
                gif.add(pixels, frame / FRAMES_PER_SECOND)
            else:
                left_out += 1
        gif.finish(RACE_SECONDS + HOLD_SECONDS)
    if left_out < len(shots) / 10:
        return []
    return [f"To stay small, the GIF leaves out {left_out} of {len(shots)} frames. An MP4 keeps them all."]


def write_mp4(studio: Studio, draft: Path) -> Work[list[str]]:
    import av
    from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

    shots = _shots(studio.race.plan)
    with av.open(str(draft), "w", format="mp4", options={"movflags": "faststart"}) as film:
        # Players guess the colour space of a film that does not name it, and tint the runs.
        colours = "colorprim=bt709:transfer=bt709:colormatrix=bt709"
        stream = film.add_stream(
            "libx264", FRAMES_PER_SECOND, {"preset": "superfast", "crf": "18", "x264-params": colours}
        )
        stream.width, stream.height = studio.size
        stream.pix_fmt = "yuv420p"
        reformatter = VideoReformatter()
        for frame in range(_FRAMES + HOLD_SECONDS * FRAMES_PER_SECOND):
            if frame in shots:
                pixels = yield from between(frame / _FRAMES, frame / _FRAMES, _shoot(studio, shots[frame]))
                picture = reformatter.reformat(
                    av.VideoFrame.from_numpy_buffer(pixels.view(np.uint8).reshape(*pixels.shape, 4), "bgra"),
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
            picture.pts, picture.time_base = frame, Fraction(1, FRAMES_PER_SECOND)
            film.mux(stream.encode(picture))
            yield min(frame / _FRAMES, 1)
        film.mux(stream.encode(None))
    return []


def _shots(plan: Plan) -> dict[int, float]:
    """The position on the clock at each frame that shows something new."""
    first_frames: dict[float, int] = {}
    for frame in range(_FRAMES + 1):
        position = plan.pace.position(frame / _FRAMES)
        # On equal updates nothing moves between one update and the next.
        first_frames.setdefault(
            math.floor(position + 1e-9) if plan.clock.name == "steps" else position, frame
        )
    return {frame: position for position, frame in first_frames.items()}


def _palette(studio: Studio, positions: list[float]) -> Work[Palette]:
    samples = []
    for position in (positions[-1], positions[len(positions) // 8], positions[0]):
        samples.append((yield from _shoot(studio, position)))
    _, *roles, runs = astuple(studio.theme)
    return Palette(samples, [QColor(colour).rgb() for colour in (*runs, *roles)])


def _shoot(studio: Studio, position: float) -> Work[Pixels]:
    yield 0.0
    yield from studio.pose(position, playing=position < studio.race.plan.clock.length)
    image = studio.photograph()
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()
