import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageDraw
from skimage.color import rgb2lab

from graphrec.encode.features import Encoders
from graphrec.encode.palette import WIDTH, describe, dominant_colors, palette_vectors
from graphrec.photos import PhotoStore

SHIRT = [(40, 40), (120, 40), (150, 80), (120, 90), (120, 190), (40, 190), (40, 90), (10, 80)]


def shirt(color, backdrop="white", outline=None):
    photo = Image.new("RGB", (160, 224), backdrop)
    ImageDraw.Draw(photo).polygon(SHIRT, color, outline, width=2)
    return photo


def share_of(color, photo):
    colors, shares = dominant_colors(describe(photo)[None])
    wanted = rgb2lab(np.array(ImageColor.getrgb(color)) / 255)
    return shares[np.linalg.norm(colors - wanted, axis=2) < 8].sum()


@pytest.mark.parametrize("backdrop", ["white", "#d8d2c8", "#111111", "#4080c0"])
def test_the_backdrop_is_left_out(backdrop):
    assert share_of("#c02030", shirt("#c02030", backdrop)) > 0.95


@pytest.mark.parametrize("outline", ["#ececec", "#707070"])
def test_a_white_garment_on_white_is_white(outline):
    assert share_of("white", shirt("white", outline=outline)) > 0.8


def test_a_print_does_not_outweigh_the_white_shirt_that_it_is_on():
    photo = shirt("white", outline="#ececec")
    ImageDraw.Draw(photo).rectangle((62, 70, 98, 110), "red")
    assert share_of("white", photo) > 0.7


def test_the_hole_in_a_handle_is_backdrop():
    photo = Image.new("RGB", (160, 224), "white")
    draw = ImageDraw.Draw(photo)
    draw.ellipse((35, 30, 125, 190), outline="black", width=4)
    draw.rectangle((30, 140, 130, 200), "black")
    assert share_of("black", photo) > 0.85


@pytest.mark.parametrize("skin", ["#f1c9ac", "#c68e62", "#6b4430"])
def test_a_models_skin_and_hair_are_left_out(skin):
    photo = Image.new("RGB", (160, 320), "#f0f0f0")
    draw = ImageDraw.Draw(photo)
    draw.ellipse((58, 10, 102, 62), "#201510")
    draw.ellipse((63, 22, 97, 66), skin)
    for limb in [(32, 70, 52, 180), (108, 70, 128, 180), (54, 190, 106, 310)]:
        draw.rectangle(limb, skin)
    draw.rectangle((50, 64, 110, 200), "#2a7a4a")
    assert share_of("#2a7a4a", photo) > 0.85


def test_a_skin_coloured_garment_is_kept():
    assert share_of("#d9b08c", shirt("#d9b08c")) > 0.95


def test_a_close_up_is_not_taken_for_the_backdrop():
    photo = Image.new("RGB", (160, 224), "#202a50")
    ImageDraw.Draw(photo).polygon([(0, 0), (160, 0), (0, 70)], "white")
    assert share_of("#202a50", photo) > 0.9


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 6), st.integers(0, 99))
def test_any_picture_gives_a_bounded_vector_whose_shares_add_up(width, height, blocks, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (blocks, blocks, 3), np.uint8)
    vector = describe(Image.fromarray(noise).resize((width, height), Image.Resampling.NEAREST))
    assert vector.shape == (WIDTH,)
    assert np.abs(vector).max() < 2.5
    assert dominant_colors(vector[None])[1].sum() == pytest.approx(1)


def test_vectors_are_cached_and_zero_without_a_photo(tmp_path):
    encoders = Encoders(PhotoStore(tmp_path / "photos"), tmp_path / "cache", "none", "none")
    shirt("red").save(content := io.BytesIO(), "PNG")
    digest = encoders.photos.add(content.getvalue())

    vectors = palette_vectors(encoders, [digest, ""])
    assert vectors.dtype == np.float32
    assert vectors.any(axis=1).tolist() == [True, False]
    assert palette_vectors(encoders, ["", ""]).shape == (2, 0)
    encoders.photos.path(digest).unlink()
    assert np.array_equal(palette_vectors(encoders, [digest, ""]), vectors)
