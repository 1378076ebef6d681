import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from cooksight import CooksightError, images


@pytest.fixture
def photo(frames):
    return Image.fromarray(frames[0][:192])


def close(a, b, levels=4):
    return a.shape == np.shape(b) and np.abs(a.astype(float) - np.asarray(b)).mean() < levels


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.heic", "a.tiff", "a.JPEG"])
def test_formats_and_their_rotation(tmp_path, photo, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.rotate(90, expand=True).save(tmp_path / name, exif=exif.tobytes())
    assert close(images.read(tmp_path / name), photo)


def test_a_wrong_suffix_does_not_matter(tmp_path, photo):
    photo.save(tmp_path / "a.jpg", "WEBP")
    assert close(images.read(tmp_path / "a.jpg"), photo)


@pytest.mark.parametrize(("mode", "name"), [("CMYK", "a.jpg"), ("L", "a.jpg"), ("P", "a.png"), ("LA", "a.png")])
def test_colour_modes(tmp_path, photo, mode, name):
    photo.convert(mode).save(tmp_path / name)
    assert close(images.read(tmp_path / name), photo.convert(mode).convert("RGB"))


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_16_bits(tmp_path, photo, mode):
    pixels = np.asarray(photo.convert(mode)).astype(np.uint16) * 257
    cv2.imwrite(str(tmp_path / "a.png"), pixels[..., ::-1] if mode == "RGB" else pixels)
    assert close(images.read(tmp_path / "a.png"), photo.convert(mode).convert("RGB"), 0.1)


def test_transparent_parts_become_white():
    assert (images.read(Image.new("RGBA", (4, 4), (9, 9, 9, 0))) == 255).all()


@pytest.mark.parametrize("profile", [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"junk"])
def test_colour_profiles(tmp_path, photo, profile):
    photo.save(tmp_path / "a.png", icc_profile=profile)
    assert close(images.read(tmp_path / "a.png"), photo, 1)


def test_arrays(photo):
    pixels = np.asarray(photo)
    for array in (pixels / 255, pixels.astype(np.uint16) * 257, np.asarray(photo.convert("RGBA"))):
        assert (images.read(array) == pixels).all()
    for array in (pixels * 1.0, pixels.transpose(2, 0, 1), pixels[:0], np.full((4, 4), np.nan)):
        with pytest.raises(CooksightError):
            images.read(array)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.heic"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_cut_off_files_are_refused(tmp_path, photo, name, share):
    path = tmp_path / name
    photo.save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(CooksightError, match="cut off"):
        images.read(path)


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, photo, side):
    photo.save(tmp_path / "a.png")
    data = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "a.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(CooksightError, match="megapixels"):
        images.read(tmp_path / "a.png")


@given(st.integers(1, 900), st.integers(1, 900), st.integers(1, 300))
def test_shrinking_keeps_the_shape_and_the_colour(height, width, longest):
    small = images.shrink(np.full((height, width, 3), 77, np.uint8), longest)
    scale = min(1, longest / max(height, width))
    assert np.abs(np.array(small.shape[:2]) - np.array([height, width]) * scale).max() <= 1
    assert (small == 77).all()


@given(st.sets(st.integers(0, 10**6)), st.randoms())
def test_natural_order_counts(numbers, random):
    paths = [Path(f"{random.choice(['img', 'IMG'])}_{n:0{random.randint(1, 4)}}.jpg") for n in sorted(numbers)]
    assert images.natural_order(random.sample(paths, len(paths))) == paths
