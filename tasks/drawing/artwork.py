"""The drawings, which are SVG files, as pixels."""

from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import PIL.Image
import resvg_py

from store.types.arrays import Image

PICTURES = Path(__file__).parent / "pictures"
SIZE_PX = 384


@cache
def pictures() -> dict[str, Image]:
    """Every drawing by name, as premultiplied RGBA."""
    drawn = {path.stem: _rasterise(path) for path in PICTURES.glob("*.svg")}
    turns = enumerate(("right", "up", "left", "down"))
    return drawn | {f"arrow-{way}": np.rot90(drawn["arrow"], quarters) for quarters, way in turns}


def _rasterise(path: Path) -> Image:
    png = resvg_py.svg_to_bytes(svg_path=str(path), width=SIZE_PX, height=SIZE_PX, skip_system_fonts=True)
    return np.asarray(PIL.Image.open(BytesIO(png)).convert("RGBa"))
