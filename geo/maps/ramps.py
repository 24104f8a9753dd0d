"""Positions on a scale as colours, and a grid of them as a picture, for screen and print alike."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor

from geo.maps.layers import Scale
from geo.maps.palette import RAMPS

_LEVELS = 96  # of colour in a picture


def ramp_colours(scale: Scale, positions: np.ndarray) -> np.ndarray:
    """A row of RGBA bytes for each position. NaN is clear."""
    stops = np.array([ImageColor.getrgb(stop) for stop in RAMPS[scale.ramp]])
    channels = [np.interp(positions, np.linspace(0, 1, len(stops)), channel) for channel in stops.T]
    return np.nan_to_num(np.column_stack(channels)).round().astype(np.uint8)


def ramp_picture(scale: Scale, positions: np.ndarray) -> str:
    """The URL of a PNG with a palette, which takes one byte a pixel in place of four."""
    image = Image.fromarray(np.nan_to_num(positions * _LEVELS + 1.5).astype(np.uint8))
    image.putpalette(ramp_colours(scale, np.append(np.nan, np.linspace(0, 1, _LEVELS + 1))).tobytes(), "RGBA")
    file = io.BytesIO()
    image.save(file, "png")
    return data_url(file.getvalue())


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
