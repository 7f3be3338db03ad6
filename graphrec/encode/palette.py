"""The colours of the garment in a photo, leaving out the backdrop, skin and hair."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.cluster.vq import kmeans2
from skimage.color import rgb2lab

from graphrec.encode.features import Encode, Encoders

_METHOD = "palette 3"  # Names the cache: change it with the algorithm.
_SIDE = 96
_MOST_PIXELS = 800

DOMINANT = 4
_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
_CENTER = np.array([50.0, 0.0, 0.0])
_SCALE = 50.0

# Histogram bins: five lightnesses by grey and eight hues, each muted and vivid.
_LIGHTNESSES = np.linspace(12, 92, 5)
_HUES = np.exp(2j * np.pi * np.arange(8) / 8)
_TINTS = np.concatenate([[0], 2.8 * _HUES, 6 * _HUES])  # At the square root of chroma.

WIDTH = 4 * DOMINANT + 3 * len(_QUANTILES) + len(_LIGHTNESSES) * len(_TINTS)


def palette_vectors(encoders: Encoders, digests: Sequence[str]) -> np.ndarray:
    """(digests, WIDTH), about within [-1, 1]; zeros for "", and no columns without any photo."""
    if not any(digests):
        return np.zeros((len(digests), 0), np.float32)

    def load() -> Encode:
        return lambda batch: np.stack([describe(encoders.photos.open(d)) for d in batch])

    return encoders.cached("Reading colors", _METHOD, digests, load)


def dominant_colors(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lab colours (photos, DOMINANT, 3) and their shares (photos, DOMINANT), largest first."""
    colors = vectors[:, : 3 * DOMINANT].reshape(-1, DOMINANT, 3) * _SCALE + _CENTER
    return colors, vectors[:, 3 * DOMINANT : 4 * DOMINANT]


def describe(photo: Image.Image) -> np.ndarray:
    """Dominant colours, their shares, quantiles of L, a and b, and a soft histogram."""
    pixels = _garment_pixels(photo)
    colors, shares = _clusters(pixels)
    quantiles = (np.quantile(pixels, _QUANTILES, axis=0) - _CENTER) / _SCALE
    parts = [(colors - _CENTER) / _SCALE, shares, quantiles, _histogram(pixels)]
    return np.concatenate([part.ravel() for part in parts], dtype=np.float32)


def _garment_pixels(photo: Image.Image) -> np.ndarray:
    """(pixels, 3) in Lab."""
    width, height = (max(16, round(side * _SIDE / max(photo.size))) for side in photo.size)
    small = np.asarray(photo.resize((width, height), Image.Resampling.BOX), np.float32)
    image = rgb2lab(small[2:-2, 2:-2] / 255)  # Many photos have a hairline frame.
    garment = _without_wearer(image, _foreground(image))
    # Sampled anew, since averaging turns a black and white print into a grey that is not there.
    sharp = photo.resize((2 * width, 2 * height), Image.Resampling.BOX)
    pixels = np.asarray(sharp)[4:-4:2, 4:-4:2][garment]
    return rgb2lab(pixels[:: math.ceil(len(pixels) / _MOST_PIXELS)] / 255)


def _foreground(image: np.ndarray) -> np.ndarray:
    """All but the backdrop: the smooth areas that look like the photo's rim."""
    height, width, _ = image.shape
    rim = np.ones((height, width), bool)
    rim[2:-2, 2:-2] = False
    contrast = np.linalg.norm(image - _backdrop(image, rim), axis=2)
    middle = np.zeros_like(rim)
    middle[height // 4 : -(height // 4), width // 3 : -(width // 3)] = True
    bold = contrast > 10
    scene = np.median(contrast[rim]) > 5
    close_up = bold[rim].mean() > 0.1 and bold[middle].mean() < 0.5  # The rim is mostly cloth.
    if scene or close_up:
        return middle

    relief = ndimage.morphological_gradient(image[..., 0], size=3)
    figure = ~_flat_areas((relief < 2.2) & ~bold, contrast, rim)
    # A white garment shows only by a faint, broken outline, which reaches well beyond any print.
    outline = ndimage.grey_opening(relief, size=2) > 1.3 + np.median(relief[rim])
    hull = _peel(_hull(outline), 2)
    if hull.sum() > 2.5 * _hull(bold).sum() + 0.03 * hull.size:
        return hull
    # Edge pixels blend with the backdrop.
    core = _peel(figure, 3) | (_peel(figure, 2) & (contrast > 4))
    if core.sum() >= max(20, 0.15 * figure.sum()):
        return core
    if hull.mean() > 0.15:  # Only an outline, too large for jewellery.
        return hull
    thin = contrast > max(6, 0.4 * contrast.max())  # A chain or a strap.
    return thin if thin.sum() >= 5 else middle


def _flat_areas(flat: np.ndarray, contrast: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """Those that reach the rim, and those of the backdrop's very colour, as within a handle."""
    areas, _ = ndimage.label(flat)
    sizes = np.bincount(areas.ravel())
    tint = np.bincount(areas.ravel(), contrast.ravel()) / np.maximum(sizes, 1)
    is_backdrop = (tint < 1.5) & (sizes > 12)
    is_backdrop[areas[rim]] = True
    return is_backdrop[areas] & flat


def _hull(mask: np.ndarray) -> np.ndarray:
    """The pixels that have some of the mask on all four sides."""
    hull = np.ones_like(mask)
    for axis in (0, 1):
        hull &= np.logical_or.accumulate(mask, axis)
        hull &= np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)
    return hull


def _peel(mask: np.ndarray, depth: int) -> np.ndarray:
    return ndimage.minimum_filter(mask, 2 * depth + 1)


def _backdrop(image: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """The backdrop as a smooth surface through the rim, since studio light falls off."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in rim.shape), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * y, y * y], axis=2)
    colors = image[rim]
    error = np.linalg.norm(colors - np.median(colors, axis=0), axis=1)
    clear = error <= max(12, np.median(error))  # The garment may touch the rim.
    return terms @ np.linalg.lstsq(terms[rim][clear], colors[clear], rcond=None)[0]


def _without_wearer(image: np.ndarray, figure: np.ndarray) -> np.ndarray:
    """Where the figure begins with a face or a neck, drop that part and all skin of its tone."""
    rows = np.flatnonzero(figure.any(axis=1))
    chin = rows[0] + max(1, len(rows) // 6)
    head, body = figure.copy(), figure.copy()
    head[chin:], body[:chin] = False, False
    lightness, chroma = image[..., 0], np.hypot(image[..., 1], image[..., 2])
    hue = np.degrees(np.arctan2(image[..., 2], image[..., 1]))
    skin = (lightness > 22) & (chroma > 10) & (chroma < 42) & (hue > 32) & (hue < 78)
    face = head & skin
    narrow = head.sum(axis=1).max() < 0.7 * body.sum(axis=1).max()
    tall = len(rows) > 0.5 * len(figure)
    if not (narrow and tall) or face.sum() < 0.2 * head.sum() or _peel(face, 1).sum() < 3:
        return figure
    tone = np.median(image[face], axis=0)
    clothed = body & ~(np.linalg.norm((image - tone) * [0.45, 1, 1], axis=2) < 11)
    # If little is left, the "skin" was a beige or brown garment.
    return clothed if clothed.sum() > 0.35 * body.sum() else figure


def _clusters(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # Folds and shadows change lightness, so it counts less than hue does.
    weights = np.array([0.6, 1, 1])
    points = pixels * weights
    centered = points - points.mean(axis=0)
    axis = np.linalg.eigh(centered.T @ centered)[1][:, -1]
    starts = ((np.arange(DOMINANT) + 0.5) / DOMINANT * len(points)).astype(int)
    with warnings.catch_warnings(action="ignore"):  # A plain garment leaves clusters empty.
        centers, labels = kmeans2(
            points, points[np.argsort(centered @ axis)[starts]], 6, minit="matrix"
        )
    shares = np.bincount(labels, minlength=DOMINANT) / len(points)
    order = np.argsort(-shares, kind="stable")
    return centers[order] / weights, shares[order]


def _histogram(pixels: np.ndarray) -> np.ndarray:
    """Square roots of the bins' shares, so that the vector has length one."""
    tint = pixels[:, 1] + 1j * pixels[:, 2]
    tint = tint / np.sqrt(np.maximum(np.abs(tint), 1e-6))
    by_tint = np.exp(-((np.abs(tint[:, None] - _TINTS) / 1.6) ** 2))
    by_lightness = np.exp(-(((pixels[:, :1] - _LIGHTNESSES) / 14) ** 2))
    by_tint /= by_tint.sum(axis=1, keepdims=True)
    by_lightness /= by_lightness.sum(axis=1, keepdims=True)
    return np.sqrt(by_lightness.T @ by_tint / len(pixels))
