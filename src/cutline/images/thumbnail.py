"""Turns one image, in any of the forms that users hold it in, into a small picture without metadata."""

import base64
import io
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cutline.images.pixels import to_pixels
from cutline.inputs.columns.arrays import is_missing, is_sequence

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 320
LONGEST_EXACT_SIDE = 64  # An image up to this size keeps its exact pixels as a PNG, which the page enlarges crisply.
# Two leading slashes or backslashes start a network path, and Windows would connect to its host.
WEB_ADDRESS = re.compile(r"\s*([a-z][a-z0-9+.-]+://|[/\\]{2})", re.IGNORECASE)
SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\x00", b"MM\x00*")


class UnreadableImage(Exception):
    """Its message goes on the page, so it never holds a path."""


def has_pillow() -> bool:
    return find_spec("PIL") is not None


def is_image_object(cell: Any) -> bool:
    """Whether a cell is plainly an image. A path or an array may be something else."""
    if isinstance(cell, bytes):
        return cell.startswith(SIGNATURES) or cell[8:12] == b"WEBP"
    if isinstance(cell, Mapping) and cell.keys() == {"bytes", "path"}:  # Hugging Face holds audio in this way too.
        return is_image_object(cell["bytes"])
    return _is_pil_image(cell)


def thumbnail(cell: Any, folders: Sequence[Path]) -> str:
    """The picture as a data URL. A relative path is looked for in each of the `folders`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of odd metadata, which is left out anyway.
            return _encode(_shrunk(cell, folders))
    except UnreadableImage:
        raise
    except Exception as error:  # Each of Pillow's decoders has its own errors.
        raise UnreadableImage("not a readable image") from error


def _is_pil_image(cell: Any) -> bool:
    return hasattr(cell, "getexif") and hasattr(cell, "thumbnail")


def _shrunk(cell: Any, folders: Sequence[Path]) -> "Image":
    from PIL import Image

    if isinstance(cell, tuple) and len(cell) == 2:  # A PyTorch data set's item is (image, label).
        cell = cell[0]
    if isinstance(cell, Mapping) and ("bytes" in cell or "path" in cell):
        cell = cell["bytes"] if isinstance(cell.get("bytes"), bytes) else cell.get("path")
    if is_missing(cell) or (isinstance(cell, str) and not cell):
        raise UnreadableImage("no image")
    if _is_pil_image(cell):
        return _upright_and_small(cell)
    if isinstance(cell, str | os.PathLike | bytes | bytearray | memoryview):
        file = _find_file(cell, folders) if isinstance(cell, str | os.PathLike) else io.BytesIO(cell)
        with Image.open(file) as opened:
            if opened.format == "EPS":  # Pillow would run it as a program, in Ghostscript.
                raise UnreadableImage("not a readable image")
            opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # A large JPEG is then decoded at a smaller scale.
            return _upright_and_small(opened)
    if not is_sequence(cell):
        raise UnreadableImage("not a readable image")
    return _upright_and_small(Image.fromarray(to_pixels(cell)))


def _find_file(name: "str | os.PathLike[str]", folders: Sequence[Path]) -> Path:
    if WEB_ADDRESS.match(os.fspath(name)):
        raise UnreadableImage("a web address, which is never fetched")
    for folder in folders:
        if (path := folder / Path(name).expanduser()).is_file():
            return path
    raise UnreadableImage("file not found")


def _upright_and_small(original: "Image") -> "Image":
    """A copy, so that the user's own image stays as it is."""
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(original)
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16-bit and floating-point values to 255.
        image = Image.fromarray(to_pixels(np.asarray(image)))
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode != "L":
        image = image.convert("RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.info = {}
    return image


def _encode(image: "Image") -> str:
    file = io.BytesIO()
    if max(image.size) <= LONGEST_EXACT_SIDE:
        kind = "png"
        image.save(file, kind)
    else:
        kind = "webp"
        image.save(file, kind, quality=70, method=2)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
