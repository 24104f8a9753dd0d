"""Pieces of SVG for the charts and the printed maps, with text that is measured and always stays text."""

import html
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache

import font_source_sans_pro
from PIL import ImageFont

FONT = "Source Sans Pro"  # the dashboard's
FONT_FILES: list[str] = [font_source_sans_pro.font_files_ttf[name] for name in ("SourceSansPro", "SourceSansProBold")]
LINE_HEIGHT = 1.3
_MEASURED_AT = 100


def tag(name: str, *children: str, **attributes: object) -> str:
    """`stroke_width=2` gives `stroke-width="2"`. An attribute of None is left out."""
    given = ((key.replace("_", "-"), value) for key, value in attributes.items() if value is not None)
    written = (f' {key}="{round(value, 2) if isinstance(value, float) else _escaped(value)}"' for key, value in given)
    return f"<{name}{''.join(written)}>{''.join(children)}</{name}>"


def document(width: float, height: float, parts: Iterable[str], **style: object) -> str:
    size = {"width": width, "height": height, "viewBox": f"0 0 {width:.2f} {height:.2f}"}
    return tag("svg", *parts, xmlns="http://www.w3.org/2000/svg", **size, **style)


def moved(x: float, y: float, *parts: str) -> str:
    return tag("g", *parts, transform=f"translate({x:.2f} {y:.2f})")


def line(x1: float, y1: float, x2: float, y2: float, **style: object) -> str:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, **style)


def text(x: float, y: float, words: str, size: float, *, anchor: str = "start", bold: bool = False) -> str:
    """One line, of which `y` is the middle."""
    style = {"font_size": size, "text_anchor": anchor, "font_weight": "bold" if bold else None}
    return tag("text", _escaped(words), x=x, y=y + 0.33 * size, **style)


def text_width(words: str, size: float, *, bold: bool = False) -> float:
    return _font(bold).getlength(words) * size / _MEASURED_AT


def wrapped(words: str, width: float, size: float, *, bold: bool = False) -> list[str]:
    letters = max(1, int(len(words) * width / (text_width(words, size, bold=bold) or 1)))
    while True:
        lines = textwrap.wrap(words, letters)
        if letters == 1 or all(text_width(one, size, bold=bold) <= width for one in lines):
            return lines
        letters -= 1


def in_rows(widths: Sequence[float], room: float) -> list[tuple[float, int]]:
    """The left edge and the row of each item, such as a legend's, when they run on like words."""
    places, x, row = [], 0.0, 0
    for width in widths:
        if x and x + width > room:
            x, row = 0.0, row + 1
        places.append((x, row))
        x += width
    return places


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[bold], _MEASURED_AT)


def _escaped(value: object) -> str:
    """XML has no way to write a control code."""
    words = str(value)
    return html.escape(words if words.isprintable() else "".join(one if one.isprintable() else " " for one in words))
