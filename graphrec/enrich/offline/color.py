"""The name of a garment's colour, from the dominant colours of its photo."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from skimage.color import deltaE_ciede2000

from graphrec.encode.features import Encoders
from graphrec.encode.palette import dominant_colors, palette_vectors
from graphrec.enrich.offline.phrases import Sentence
from graphrec.enrich.similarity import lab
from graphrec.enrich.vocabulary import closest_known, family_of, lexicon


class _Region(NamedTuple):
    family: str
    lightness: tuple[float, float] = (0, 101)
    chroma: tuple[float, float] = (0, 200)
    hue: tuple[float, float] = (0, 360)  # Degrees, counterclockwise from the first.


# Where each family lies in CIELCh, as studio photos show it. The first that holds a colour wins.
_REGIONS = (
    _Region("blacks", (0, 24), (0, 5.5)),
    _Region("blacks", (0, 30), (0, 4)),
    _Region("whites", (85, 101), (0, 8)),
    _Region("whites", (86, 101), (0, 12), (75, 130)),
    _Region("whites", (90, 101), (0, 16), (82, 130)),
    _Region("whites", (79, 101), (0, 14), (94, 130)),
    _Region("greys", chroma=(0, 3.5)),
    _Region("greys", chroma=(0, 6), hue=(270, 60)),
    _Region("blues", hue=(215, 296)),
    _Region("blues", (0, 45), hue=(296, 305)),
    _Region("blues", (55, 101), (8, 200), (185, 215)),
    _Region("purples", hue=(296, 338)),
    _Region("purples", (0, 35), hue=(338, 355)),
    _Region("pinks", (40, 101), hue=(338, 16)),
    _Region("pinks", (52, 101), (0, 50), (16, 36)),
    _Region("reds", hue=(355, 22)),
    _Region("reds", chroma=(16, 200), hue=(22, 33)),
    _Region("reds", (0, 60), (45, 200), (33, 38)),
    _Region("pinks", (60, 101), (0, 22), (36, 52)),
    _Region("oranges", (60, 101), (22, 200), (36, 60)),
    _Region("oranges", chroma=(42, 200), hue=(33, 64)),
    _Region("yellows", (50, 101), (44, 200), (64, 108)),
    _Region("yellows", (50, 101), (34, 200), (79, 108)),
    _Region("yellows", (75, 101), (23, 200), (84, 108)),
    _Region("yellows", (80, 101), (12, 200), (95, 112)),
    _Region("browns", (0, 50), hue=(22, 76)),
    _Region("browns", (0, 54), (22, 200), (22, 80)),
    _Region("browns", (0, 60), (34, 200), (22, 80)),
    _Region("beiges", (50, 101), hue=(22, 88)),
    _Region("beiges", (68, 101), hue=(88, 102)),
    _Region("greens"),
)

# A photo cannot tell these from their neighbours, so only a catalogue or a text gives them.
_TOO_FINE = ("washed black", "slate", "sand", "stone", "nude", "indigo", "grey blue", "sky blue",
             "denim blue", "brick", "light red", "mauve")  # fmt: skip


_LEAST_SHARE = 0.45  # With less in any one family, a garment has no main colour.
_NOTICEABLE_SHARE = 0.1
_NEAR = 16  # In CIEDE2000: what lighting does to a colour.
_FEWEST_CHECKS = 10
_METALS = ("golds", "silvers")


def photo_colors(items: pd.DataFrame, encoders: Encoders) -> pd.Series:
    """Names by item id, for the items whose photo shows a main colour."""
    items = items[items["photo"] != ""]
    if items.empty:
        return pd.Series(dtype=str)
    names, shares = name_colors(palette_vectors(encoders, items["photo"].tolist()))
    found = pd.Series(names, items.index)[shares >= _LEAST_SHARE]
    # Metal mirrors the studio, so that gold looks beige, and both it and silver may look white.
    families = found.map(lambda name: family_of("color", name))
    pale = items.loc[found.index[families.isin(["beiges", "yellows", "whites", "greys"])]]
    for item, title, category in zip(pale.index, pale["title"], pale["category"], strict=True):
        if Sentence(f"{title} {category.rpartition('>')[2]}").mentions("jewellery"):
            found[item] = "gold" if families[item] in ("beiges", "yellows") else ""
    return found[found != ""]


def plausible(stated: pd.Series, photos: pd.Series, encoders: Encoders) -> pd.Series:
    """The colours from text, less those of which the photo shows nothing: "Mr Green chinos"."""
    values = {item: closest_known("color", name) for item, name in stated.items() if photos[item]}
    visible = {item: v for item, v in values.items() if v and v.hex and v.family not in _METALS}
    if not visible:
        return stated
    colors, shares = dominant_colors(palette_vectors(encoders, photos[list(visible)].tolist()))
    named = np.broadcast_to(lab([value.hex for value in visible.values()])[:, None], colors.shape)
    families = np.array([value.family for value in visible.values()])[:, None]
    matches = (_families(colors) == families) | (deltaE_ciede2000(colors, named, kL=2) < _NEAR)
    shown = (shares * matches).sum(axis=1) >= _NOTICEABLE_SHARE
    if len(shown) >= _FEWEST_CHECKS and shown.mean() < 0.6:
        return stated[:0]  # This shop's titles are fancy names, with or without a photo.
    return stated.drop(pd.Index(list(visible))[~shown])


def name_colors(palettes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each palette, a colour's name and the share of the garment that is in its family."""
    colors, shares = dominant_colors(palettes)
    families = _families(colors)
    alike = families[:, :, None] == families[:, None, :]
    votes = (alike * shares[:, None, :]).sum(axis=2)
    photos, winner = np.arange(len(colors)), votes.argmax(axis=1)
    mean = np.average(
        colors, axis=1, weights=(alike[photos, winner] * shares)[..., None].repeat(3, 2)
    )
    return _nearest_name(mean, families[photos, winner]), votes[photos, winner]


def _families(colors: np.ndarray) -> np.ndarray:
    lightness, a, b = np.moveaxis(colors, -1, 0)
    lightness, chroma, hue = lightness.clip(0, 100), np.hypot(a, b), np.degrees(np.arctan2(b, a))
    inside = [
        (lightness >= region.lightness[0])
        & (lightness < region.lightness[1])
        & (chroma >= region.chroma[0])
        & (chroma < region.chroma[1])
        & ((hue - region.hue[0]) % 360 <= ((region.hue[1] - region.hue[0]) % 360 or 360))
        for region in _REGIONS
    ]
    return np.select(inside, [region.family for region in _REGIONS], "")


def _nearest_name(colors: np.ndarray, families: np.ndarray) -> np.ndarray:
    known = dict.fromkeys(lexicon("color").labels.values())
    values = [value for value in known if value.hex and value.name not in _TOO_FINE]
    distances = cdist(_with_hue(colors), _with_hue(lab([value.hex for value in values])))
    distances[families[:, None] != np.array([value.family for value in values])] = np.inf
    return np.array([value.name for value in values])[distances.argmin(axis=1)]


def _with_hue(colors: np.ndarray) -> np.ndarray:
    """Lab alone puts muted colours of any hue close together, and would call dark denim teal."""
    tint = colors[:, 1:]
    return np.hstack([colors, 30 * tint / (np.linalg.norm(tint, axis=1, keepdims=True) + 10)])
