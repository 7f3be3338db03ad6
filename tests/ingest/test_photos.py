import gzip
import threading
import time
import zipfile

import pytest
from PIL import Image

from graphrec import InputError, photos
from graphrec.ingest import photos as step
from graphrec.loaders.fetch import AT_ONCE, GIVE_UP_AFTER, Limits, is_allowed, networks
from graphrec.photos import PhotoStore, UnreadablePhotoError

LOOPBACK = networks("127.0.0.1")


@pytest.fixture
def store(tmp_path):
    return PhotoStore(tmp_path / "photos")


def test_any_kind_of_photo_comes_out_upright_in_rgb(store, photo):
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = store.open(store.add(photo(size=(8, 4), format="JPEG", exif=exif)))
    assert turned.size == (4, 8)
    for content, pixel in (
        (photo((0, 0, 0, 0), "RGBA"), (255, 255, 255)),
        (photo((0, 255, 255, 0), "CMYK", format="JPEG"), (255, 0, 0)),
        (photo(2**15, "I;16"), (128, 128, 128)),
    ):
        assert store.open(store.add(content)).getpixel((0, 0)) == pytest.approx(pixel, abs=2)


def test_a_large_photo_is_kept_small_and_known_again(store, photo):
    digest = store.add(large := photo(size=(4200, 2100), format="JPEG"))
    assert store.open(digest).size == (1024, 512)
    assert store.add(large) == store.add(store.path(digest).read_bytes()) == digest


def test_too_many_pixels_are_refused_before_decoding(store, photo, monkeypatch):
    monkeypatch.setattr(photos, "MAX_PIXELS", 63)
    with pytest.raises(UnreadablePhotoError, match="over 63 pixels"):
        store.add(photo()[:60])


def test_local_photos_stay_inside_the_folder_and_bad_ones_are_named(store, photo, tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (secret := tmp_path / "secret.png").write_bytes(photo())
    (folder / "link.png").symlink_to(secret)
    (folder / "cut.png").write_bytes(photo()[:45])
    with zipfile.ZipFile(folder / "images.zip", "w") as archive:
        archive.writestr("in/zip.png", photo())
    images = ["../secret.png", str(secret), "link.png", "cut.png", "in\\zip.png"]
    digests, notes = step.keep_photos(images, folder, store, ())
    assert list(digests) == ["in\\zip.png"]
    assert "outside the folder of the items file (3)" in notes[0] and "cut.png" in notes[1]


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "::10.0.0.1",
    ],
)
def test_only_public_addresses_are_allowed(address):
    assert not is_allowed(address)
    assert is_allowed("1.2.3.4") and is_allowed("10.1.2.3", networks("10.0.0.0/8"))


def test_a_private_host_is_not_asked_even_after_a_redirect(store, photo, web):
    inner = web({"/a": photo()}, host="127.0.0.2")
    outer = web({"/a": f"{inner.url}/a"})
    by_name = outer.url.replace("127.0.0.1", "localhost")
    for url, trusted in ((outer.url, ()), (by_name, ()), (outer.url, LOOPBACK)):
        digests, [note] = step.keep_photos([f"{url}/a"], None, store, trusted)
        assert not digests and "private address" in note
    assert (outer.asked, inner.asked) == (["/a"], [])


def test_photos_are_fetched_side_by_side_and_once(store, photo, web):
    all_there = threading.Barrier(4, timeout=5)

    def together(request):
        all_there.wait()
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + photo())

    server = web({"/a": together})
    urls = [f"{server.url}/a?{n}" for n in range(4)]
    for _ in range(2):
        assert len(step.keep_photos(urls, None, store, LOOPBACK)[0]) == 4
    assert len(server.asked) == 4


def test_size_and_time_are_limited(store, web, monkeypatch):
    def notes(seconds, *paths):
        monkeypatch.setattr(step, "LIMITS", Limits(2**20, seconds=seconds, silence=60))
        return " ".join(step.keep_photos([server.url + p for p in paths], None, store, LOOPBACK)[1])

    def drip(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(100):
            request.wfile.write(b"x")
            time.sleep(0.1)

    def packed(request):
        head = b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n"
        request.wfile.write(head + gzip.compress(bytes(2**22)))

    pages = {"/slow": drip, "/big": bytes(2**21), "/packed": packed, "/loop": "/loop", "/no": None}
    server = web(pages)
    assert "too slow (1)" in notes(0.5, "/slow")
    told = notes(60, "/big", "/packed", "/loop", "/no")
    assert all(x in told for x in ("over 1 MiB (2)", "usable URL (1)", "404 (1)"))


def test_a_silent_host_is_given_up(store, web, monkeypatch):
    monkeypatch.setattr(step, "LIMITS", Limits(2**20, seconds=5, silence=0.3))
    server = web({"/a": lambda _: time.sleep(1)})
    urls = [f"{server.url}/a?{n}" for n in range(2_000)]
    assert step.keep_photos(urls, None, store, LOOPBACK)[0] == {}
    assert len(server.asked) <= AT_ONCE + GIVE_UP_AFTER


def test_a_feed_is_read_from_its_url_and_cannot_name_local_files(empty_shop, web, photo, item):
    pages = {"/a.png": photo()}
    server = web(pages)
    rows = f"id\tlink\timage_link\na\t\t{server.url}/a.png\nb\t\tfeed\n"
    pages["/feed"] = rows.encode()
    report = (shop := empty_shop()).import_files(f"{server.url}/feed?token=secret")
    assert shop.stats()["items"] == 2 and server.asked == ["/feed?token=secret"]
    assert "not a URL (1)" in report.notes[0] and "secret" not in repr(report)
    (shop := empty_shop(trusted_networks="127.0.0.1")).import_files(f"{server.url}/feed")
    assert item(shop, "a")["photo"]
    with pytest.raises(InputError, match="/missing was not fetched: the host answered 404"):
        shop.import_files(f"{server.url}/missing?token=secret")
