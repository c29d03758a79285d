"""From a figure to a small PNG, quickly enough to follow a slider."""

from functools import lru_cache
from io import BytesIO
from threading import RLock
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from PIL import Image

from wslab._base.cache import cached

_LONGEST_STAMP = 30  # characters


class _Renderer(RendererAgg):
    """Stamps words that it has drawn before: setting type is half the cost of a word map."""

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        *colour, opacity = gc.get_rgb()
        if ismath or opacity < 1 or angle not in (0, 90) or len(s) > _LONGEST_STAMP:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        ink, left, below = _stamp(s, prop.copy(), angle, self.dpi)
        pixels = np.empty((*ink.shape, 4), np.uint8)
        pixels[..., :3] = np.round(np.multiply(colour, 255))
        pixels[..., 3] = ink
        if ink.size:
            self.draw_image(gc, round(x) - left, round(self.height - y) - below, pixels)


@cached
def _stamp(s: str, font: FontProperties, angle: float, dpi: float) -> tuple[np.ndarray, int, int]:
    """A text's ink, bottom row first, and how far it reaches left of and below its origin."""
    em = int(font.get_size_in_points() * dpi / 72) + 1
    along, across, margin = em * (2 * len(s) + 4), 4 * em, 2 * em
    width, height = (across, along) if angle else (along, across)
    sheet = RendererAgg(width, height, dpi)
    sheet.draw_text(sheet.new_gc(), margin, height - margin, s, font, angle)
    ink = np.asarray(sheet.buffer_rgba())[::-1, :, 3]
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return ink[:0, :0].copy(), 0, 0
    cropped = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return cropped, margin - int(columns[0]), margin - int(rows[0])


class _Canvas(FigureCanvasAgg):
    """Shares renderers between figures: matplotlib measures each text anew for each renderer."""

    lock = RLock()
    shared = staticmethod(lru_cache(maxsize=6)(_Renderer))

    def get_renderer(self) -> RendererAgg:
        return self.shared(*self.get_width_height(physical=True), self.figure.dpi)


def png(fig: Figure) -> bytes:
    """The figure as a small PNG."""
    return compress(pixels_of(fig))


def pixels_of(fig: Figure) -> np.ndarray:
    """The figure as RGBA."""
    # Hinting is slow, and does nothing for a picture that the browser scales.
    with _Canvas.lock, rc_context({"text.hinting": "no_hinting"}):
        canvas = _Canvas(fig)
        try:
            canvas.draw()
            return np.array(canvas.buffer_rgba())
        finally:
            FigureCanvasAgg(fig)  # later drawing, such as savefig's, gets a renderer of its own


def compress(pixels: np.ndarray) -> bytes:
    """Opaque RGBA pixels as a PNG of 256 colours, a third of the size of a full-colour one."""
    # The quantiser would average the background with pale shades, so white sits it out.
    packed = pixels.view(np.uint32)[..., 0]
    inked = packed != 0xFFFFFFFF
    indices, palette = np.full(packed.shape, 255, np.uint8), []
    if inked.any():
        strip = Image.fromarray(packed[inked].view(np.uint8).reshape(1, -1, 4)).convert("RGB")
        strip = strip.quantize(255, Image.Quantize.FASTOCTREE)
        indices[inked], palette = np.asarray(strip)[0], strip.getpalette() or []
    image = Image.fromarray(indices)
    image.putpalette([*palette, *[0] * 765][:765] + [255] * 3)
    buffer = BytesIO()
    image.save(buffer, "png", compress_level=4)
    return buffer.getvalue()
