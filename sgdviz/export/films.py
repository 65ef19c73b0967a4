"""The race as a film, at the pace at which the window plays it. Frames are written as they are drawn."""

from dataclasses import astuple
from fractions import Fraction
from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor

from sgdviz.export.gif import GifWriter, Palette, Pixels
from sgdviz.export.studio import Studio
from sgdviz.export.work import Work, between
from sgdviz.race.pace import RACE_SECONDS

# A GIF counts time in hundredths of a second, so the rate must divide 100.
FRAMES_PER_SECOND = 25
HOLD_SECONDS = 2
_FRAMES = round(RACE_SECONDS * FRAMES_PER_SECOND)
_GIF_BYTES = 4_500_000
_GIF_BYTES_PER_PIXEL = _GIF_BYTES / (1280 * 720)


def write_gif(studio: Studio, draft: Path) -> Work[list[str]]:
    samples = []
    for frame in (_FRAMES, _FRAMES // 8, 0):
        samples.append((yield from between(0, 0, _frame(studio, frame))))
    *roles, runs = astuple(studio.theme)[1:]
    palette = Palette(samples, [QColor(colour).rgb() for colour in (*runs, *roles)])
    del samples
    width, height = studio.size
    budget = max(_GIF_BYTES, width * height * _GIF_BYTES_PER_PIXEL)
    left_out = 0
    with draft.open("wb") as file:
        gif = GifWriter(file, palette, studio.size)
        for frame in range(_FRAMES + 1):
            # A busy picture shows fewer frames a second, so that the file stays small enough to mail.
            if frame == _FRAMES or gif.size <= budget * (0.15 + 0.85 * frame / _FRAMES):
                gif.add((yield from _frame(studio, frame)), frame / FRAMES_PER_SECOND)
            else:
                left_out += 1
            yield frame / _FRAMES
        gif.finish(RACE_SECONDS + HOLD_SECONDS)
    if left_out < _FRAMES / 10:
        return []
    return [f"To stay small, the GIF leaves out {left_out} of {_FRAMES} frames. An MP4 keeps them all."]


def write_mp4(studio: Studio, draft: Path) -> Work[list[str]]:
    import av
    from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

    with av.open(str(draft), "w", format="mp4", options={"movflags": "faststart"}) as film:
        # Players guess the colour space of a film that does not name it, and tint the runs.
        colours = "colorprim=bt709:transfer=bt709:colormatrix=bt709"
        stream = film.add_stream(
            "libx264", FRAMES_PER_SECOND, {"preset": "veryfast", "crf": "18", "x264-params": colours}
        )
        stream.width, stream.height = studio.size
        stream.pix_fmt = "yuv420p"
        reformatter = VideoReformatter()
        frames = _FRAMES + HOLD_SECONDS * FRAMES_PER_SECOND
        for frame in range(frames):
            if frame <= _FRAMES:
                pixels = yield from _frame(studio, frame)
                picture = reformatter.reformat(
                    av.VideoFrame.from_ndarray(pixels[..., None].view(np.uint8), format="bgra"),
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
            picture.pts, picture.time_base = frame, Fraction(1, FRAMES_PER_SECOND)
            film.mux(stream.encode(picture))
            yield min(frame / _FRAMES, 1)
        film.mux(stream.encode(None))
    return []


def _frame(studio: Studio, frame: int) -> Work[Pixels]:
    share = frame / _FRAMES
    yield from between(share, share, studio.pose(studio.race.plan.pace.position(share), playing=share < 1))
    image = studio.photograph()
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()
