"""Charts as image files that record the settings behind them."""

import io
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from xml.sax.saxutils import escape

import vl_convert
from PIL import Image, PngImagePlugin

_SIZE = {"continuousWidth": 560, "continuousHeight": 360, "discreteWidth": 560, "stroke": None}
# One thread draws every PNG, so that a class saving charts at once needs the memory of one.
_painter = ThreadPoolExecutor(1)


def to_svg(spec: dict[str, Any], settings: str) -> str:
    """A specification from `theme.themed` as SVG, with the settings in its <desc> element."""
    sized = {**spec, "config": {**spec["config"], "view": _SIZE}}
    opening, rest = vl_convert.vegalite_to_svg(sized, allowed_base_urls=[]).split(">", 1)
    return f"{opening}><desc>{escape(settings)}</desc>{rest}"


def to_png(spec: dict[str, Any], settings: str) -> bytes:
    """The same as PNG at three times the size, with the settings in its Description field."""
    return _painter.submit(_paint, spec, settings).result()


def _paint(spec: dict[str, Any], settings: str) -> bytes:
    image = Image.open(io.BytesIO(vl_convert.svg_to_png(to_svg(spec, settings), scale=3)))
    fields = PngImagePlugin.PngInfo()
    fields.add_itxt("Description", settings)
    file = io.BytesIO()
    image.save(file, "PNG", pnginfo=fields)
    return file.getvalue()
