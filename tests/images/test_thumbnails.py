"""Every form of an image gives the right pixels, and nothing but its pixels."""

import base64
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cutline.images.thumbnail import UnreadableImage, thumbnail

RGB = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
RGB[0, 0], RGB[0, 1] = 0, 255
RGBA, GREY = np.dstack([RGB, RGB[..., 1]]), RGB[..., 0]


class Tensor:
    """What cutline uses of a PyTorch tensor that is part of a graph."""

    def __init__(self, values):
        self.values, self.shape = values, values.shape

    def detach(self):
        return self

    cpu = double = detach

    def is_floating_point(self):
        return True

    def numpy(self):
        return self.values


def encoded(image, kind="png", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def content(cell, folder=Path()):
    return base64.b64decode(thumbnail(cell, [folder]).partition(",")[2])


def shown(cell, folder=Path()):
    return Image.open(io.BytesIO(content(cell, folder)))


FORMS = {
    "grey": (GREY, GREY),
    "one channel last": (GREY[..., None], GREY),
    "one channel first": (GREY[None], GREY),
    "RGB": (RGB, RGB),
    "RGBA": (RGBA, RGBA),
    "RGBA from 0 to 1": (RGBA / 255, RGBA),
    "channels first": (RGB.transpose(2, 0, 1), RGB),
    "0 to 1": (RGB / 255, RGB),
    "0 to 255 as floats": ((RGB // 2).astype(float), RGB // 2),
    "standardised": ((RGB - 120.0) / 60, RGB),
    "0 to 16": (np.array([[0, 4], [12, 16]]), [[0, 64], [191, 255]]),
    "a missing pixel": (np.array([[np.nan, 1], [0.2, 0]]), [[0, 255], [51, 0]]),
    "mask": (GREY > 100, (GREY > 100) * 255),
    "nested lists": (RGB.tolist(), RGB),
    "tensor": (Tensor(RGB.transpose(2, 0, 1) / 255), RGB),
    "image and label": ((Image.fromarray(RGB), 3), RGB),
    "PIL": (Image.fromarray(RGB), RGB),
    "bytes": (encoded(Image.fromarray(RGB)), RGB),
    "16 bits": (encoded(Image.fromarray(GREY.astype(np.uint16) * 257)), GREY),
    "Hugging Face": ({"bytes": encoded(Image.fromarray(RGB)), "path": "elsewhere.png"}, RGB),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_small_image_keeps_its_pixels(form):
    cell, expected = FORMS[form]
    np.testing.assert_array_equal(shown(cell), expected)


def test_a_path_is_absolute_or_relative_to_the_folder(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.png")
    for cell in ("a.png", Path("a.png"), {"bytes": None, "path": "a.png"}):
        np.testing.assert_array_equal(shown(cell, tmp_path), RGB)
    np.testing.assert_array_equal(shown(tmp_path / "a.png"), RGB)


@pytest.mark.parametrize(("size", "expected"), [((1280, 640), (160, 320)), ((40, 20), (20, 40))])
def test_a_photo_is_turned_upright_and_shrunk_and_loses_its_metadata(size, expected):
    photo, exif = Image.new("RGB", size, "blue"), Image.Exif()
    photo.paste("red", (0, 0, size[0] // 2, size[1]))
    exif[0x0112], exif[0x013B] = 6, "secret artist"  # Orientation 6 turns the left side to the top.
    file = encoded(photo, "jpeg", exif=exif, comment="secret comment", icc_profile=b"secret profile")
    opened = Image.open(io.BytesIO(file))
    for cell in (file, opened):
        small = shown(cell)
        assert small.size == expected
        assert small.getpixel((5, 2)) == pytest.approx((255, 0, 0), abs=12)
        assert b"secret" not in content(cell) and not small.getexif() and "icc_profile" not in small.info
    assert opened.size == size and opened.getexif()[0x0112] == 6


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        (None, "no image"),
        (float("nan"), "no image"),
        ("nowhere.png", "file not found"),
        (".", "file not found"),
        (b"<svg/>", "not a readable image"),
        (encoded(Image.fromarray(RGB))[:60], "not a readable image"),
        (encoded(Image.fromarray(RGB), "eps"), "not a readable image"),
        (np.zeros((5, 5, 5)), "not a readable image"),
        (7, "not a readable image"),
    ],
    ids=range(9),
)
def test_an_unreadable_image_says_why(cell, problem):
    with pytest.raises(UnreadableImage, match=f"^{problem}$"):
        content(cell)


@pytest.mark.parametrize("start", ["//", "\\\\", "/\\", "\\/", " //"])
def test_a_network_path_counts_as_a_web_address(start):
    # With no folder to look in, only the text is read.
    with pytest.raises(UnreadableImage, match="a web address"):
        thumbnail(f"{start}host.invalid/share/a.png", [])
    with pytest.raises(UnreadableImage, match="file not found"):
        thumbnail("/pictures//a.png", [])
