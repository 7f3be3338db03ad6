"""Results drawn as photos."""

import io

import pytest
from PIL import Image

from graphrec import InputError
from graphrec.contact_sheet import MAX_TILES, draw_sheet
from graphrec.photos import PhotoStore
from graphrec.recommend.answers import Result

RED, GREY = (200, 0, 0), (235, 235, 235)


@pytest.fixture
def photos(tmp_path):
    return PhotoStore(tmp_path / "photos")


def result(photo=None, title="Shirt"):
    return Result("a/ß", title, "top", None, 9.5, "EUR", 0.0, [], photo=photo)


def test_each_result_gets_its_photo_or_a_labelled_tile(photos, tmp_path):
    Image.new("RGB", (30, 40), RED).save(content := io.BytesIO(), "PNG")
    red = result(photos.add(content.getvalue()), "赤いシャツ\n" * 500)
    draw_sheet(tmp_path / "sheet.png", [[red, result()], [result("0" * 32)]], photos)
    sheet = Image.open(tmp_path / "sheet.png")
    corners = [sheet.getpixel((x, y)) for y in (30, 330) for x in (30, 230)]
    assert corners == [RED, GREY, GREY, (255, 255, 255)]
    assert len(sheet.crop((220, 100, 370, 160)).getcolors()) > 1


def test_no_results_still_make_a_sheet(photos, tmp_path):
    draw_sheet(tmp_path / "sheet.png", [], photos)
    assert len(Image.open(tmp_path / "sheet.png").getcolors()) > 1


@pytest.mark.parametrize(("name", "count"), [("items.csv", 1), ("sheet.png", MAX_TILES + 1)])
def test_a_wrong_name_or_too_many_results_overwrite_nothing(photos, tmp_path, name, count):
    (tmp_path / name).write_text("kept")
    with pytest.raises(InputError):
        draw_sheet(tmp_path / name, [[result()] * count], photos)
    assert (tmp_path / name).read_text() == "kept"
