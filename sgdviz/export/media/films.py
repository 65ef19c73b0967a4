"""The race as a film, at the pace at which the window plays it. Frames are written as they are drawn."""

import math
from dataclasses import astuple
from fractions import Fraction
from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor

from sgdviz.export.media.gif import GifWriter, Palette, Pixels
from sgdviz.export.media.offscreen import OffscreenStage
from sgdviz.export.work import Work, between
from sgdviz.race.plan import Plan
from sgdviz.race.timeline import RACE_SECONDS

# A GIF counts time in hundredths of a second, so the rate must divide 100.
FRAMES_PER_SECOND = 25
HOLD_SECONDS = 2
GIF_BYTES = 4_500_000
"""At 1280×720 and below, before the last frame. A larger film gets more in proportion."""
_FRAMES = round(RACE_SECONDS * FRAMES_PER_SECOND)
_FIRST_FRAME_SHARE = 0.15


def write_gif(offscreen: OffscreenStage, draft: Path) -> Work[list[str]]:
    positions = frame_positions(offscreen.race.plan, _FRAMES, offscreen.race.plan.clock.length)
    palette = yield from between(0, 0, _palette(offscreen, list(positions.values())))
    budget = GIF_BYTES * max(1, math.prod(offscreen.size) / (1280 * 720))
    left_out = 0
    with draft.open("wb") as file:
        gif = GifWriter(file, palette, offscreen.size)
        for frame, position in positions.items():
            share = frame / _FRAMES
            # A busy picture shows fewer frames a second, so that the file stays small enough to mail.
            if share == 1 or gif.size <= budget * (_FIRST_FRAME_SHARE + (1 - _FIRST_FRAME_SHARE) * share):
                pixels = yield from between(share, share, pixels_at(offscreen, position))
                gif.add(pixels, frame / FRAMES_PER_SECOND)
            else:
                left_out += 1
        gif.finish(RACE_SECONDS + HOLD_SECONDS)
    if left_out < len(positions) / 10:
        return []
    return [
        f"To stay small, the GIF leaves out {left_out} of {len(positions)} frames. An MP4 keeps them all."
    ]


def write_mp4(offscreen: OffscreenStage, draft: Path) -> Work[list[str]]:
    import av
    from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

    positions = frame_positions(offscreen.race.plan, _FRAMES, offscreen.race.plan.clock.length)
    with av.open(str(draft), "w", format="mp4", options={"movflags": "faststart"}) as film:
        # Players guess the colour space of a film that does not name it, and tint the runs.
        colours = "colorprim=bt709:transfer=bt709:colormatrix=bt709"
        stream = film.add_stream(
            "libx264", FRAMES_PER_SECOND, {"preset": "superfast", "crf": "18", "x264-params": colours}
        )
        stream.width, stream.height = offscreen.size
        stream.pix_fmt = "yuv420p"
        reformatter = VideoReformatter()
        for frame in range(_FRAMES + HOLD_SECONDS * FRAMES_PER_SECOND):
            if frame in positions:
                pixels = yield from between(
                    frame / _FRAMES, frame / _FRAMES, pixels_at(offscreen, positions[frame])
                )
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


def frame_positions(plan: Plan, frames: int, end: float) -> dict[int, float]:
    """The position on the clock, up to `end`, at each frame that shows something new."""
    first_frames: dict[float, int] = {}
    timeline = plan.timeline
    for frame in range(frames + 1):
        position = timeline.position(frame / frames * timeline.share(end)) if frame < frames else end
        # On equal updates nothing moves between one update and the next.
        first_frames.setdefault(
            math.floor(position + 1e-9) if plan.clock.name == "steps" else position, frame
        )
    return {frame: position for position, frame in first_frames.items()}


def _palette(offscreen: OffscreenStage, positions: list[float]) -> Work[Palette]:
    samples = []
    for position in (positions[-1], positions[len(positions) // 8], positions[0]):
        samples.append((yield from pixels_at(offscreen, position)))
    return palette_of(offscreen, samples)


def palette_of(offscreen: OffscreenStage, samples: list[Pixels], size: int = 256) -> Palette:
    _, *roles, runs = astuple(offscreen.theme)
    return Palette(samples, [QColor(colour).rgb() for colour in (*runs, *roles)], size)


def pixels_at(offscreen: OffscreenStage, position: float) -> Work[Pixels]:
    yield 0.0
    yield from offscreen.move_to(position, playing=position < offscreen.race.plan.clock.length)
    return pixels_of(offscreen)


def pixels_of(offscreen: OffscreenStage) -> Pixels:
    image = offscreen.image()
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()
