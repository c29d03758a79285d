"""From a figure to a small PNG, quickly enough to follow a slider."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image

from wslab._base.cache import in_memory

_LONGEST_STAMP = 30  # characters


class Stamper(RendererAgg):
    """Stamps words that it has drawn before: setting type is half the cost of a word map."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return self._once(super().get_text_width_height_descent, s, prop, ismath)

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
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        ink, left, below = self._once(self._stamp, s, prop, angle)
        pixels = np.empty((*ink.shape, 4), np.uint8)
        pixels[..., :3], pixels[..., 3] = np.round(np.multiply(colour, 255)), ink
        self.draw_image(gc, round(x) - left, round(self.height - y) - below, pixels)

    def _once(self, make: Callable[..., Any], s: str, font: FontProperties, how: Any) -> Any:
        # The rc settings decide which file a family such as "sans-serif" means.
        face = font.copy(), findfont(font), rcParams["text.hinting"], self.dpi
        return in_memory.get((make.__name__, s, how, face), lambda: make(s, font, how))

    def _stamp(self, s: str, font: FontProperties, angle: float) -> tuple[np.ndarray, int, int]:
        """A text's ink, bottom row first, and how far it reaches left of and below its origin."""
        em = int(font.get_size_in_points() * self.dpi / 72) + 1
        along, across, margin = em * (2 * len(s) + 4), 4 * em, 2 * em
        width, height = (across, along) if angle else (along, across)
        sheet = RendererAgg(width, height, self.dpi)
        sheet.draw_text(sheet.new_gc(), margin, height - margin, s, font, angle)
        ink = np.asarray(sheet.buffer_rgba())[::-1, :, 3]
        left, bottom, right, top = Image.fromarray(ink).getbbox() or (0, 0, 1, 1)
        return ink[bottom:top, left:right].copy(), margin - left, margin - bottom


class _Canvas(FigureCanvasAgg):
    def get_renderer(self) -> RendererAgg:
        return Stamper(*self.get_width_height(physical=True), self.figure.dpi)


def png(fig: Figure) -> bytes:
    """The figure as a small PNG."""
    return compress(pixels_of(fig))


def pixels_of(fig: Figure) -> np.ndarray:
    """The figure as RGBA."""
    canvas: FigureCanvasAgg = _Canvas(fig)
    try:
        canvas.draw()
    except Exception:  # renderers change between releases; a fault of the figure's is raised again
        (canvas := FigureCanvasAgg(fig)).draw()
    FigureCanvasAgg(fig)  # later drawing, such as savefig's, is matplotlib's own
    return np.asarray(canvas.buffer_rgba())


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
