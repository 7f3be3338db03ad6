"""The colours of the garment in a photo, leaving out the backdrop, skin and hair."""

import warnings
from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.cluster.vq import kmeans2
from skimage.color import rgb2lab

from graphrec.encode.features import Encode, Encoders

_METHOD = "palette 1"  # Names the cache: change it with the algorithm.
_SIDE = 88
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
    shrink = min(1, _SIDE / max(photo.size))
    size = (max(8, round(photo.width * shrink)), max(8, round(photo.height * shrink)))
    # Averaging would turn fine stripes and prints into a colour that the garment lacks.
    sampled = (
        photo.resize((2 * size[0], 2 * size[1]), Image.Resampling.BOX) if shrink < 0.5 else photo
    )
    image = rgb2lab(np.asarray(sampled.resize(size, Image.Resampling.NEAREST), np.float32) / 255)
    pixels = image[_without_wearer(image, _foreground(image))]
    pixels = pixels[:: -(-len(pixels) // _MOST_PIXELS)].astype(float)
    colors, shares = _clusters(pixels)
    quantiles = np.quantile(pixels, _QUANTILES, axis=0)
    parts = [
        (colors - _CENTER) / _SCALE,
        shares,
        (quantiles - _CENTER) / _SCALE,
        _histogram(pixels),
    ]
    return np.concatenate([part.ravel() for part in parts], dtype=np.float32)


def _foreground(image: np.ndarray) -> np.ndarray:
    """All but the backdrop: the smooth areas that look like the photo's rim."""
    height, width, _ = image.shape
    rim = np.ones((height, width), bool)
    rim[2:-2, 2:-2] = False
    contrast = np.linalg.norm(image - _backdrop(image, rim), axis=2)
    middle = np.zeros_like(rim)
    middle[height // 4 : -(height // 4), width // 3 : -(width // 3)] = True
    if np.median(contrast[rim]) > 6:  # A street or a room, or a close-up of the cloth.
        return middle

    # A white garment differs from a white backdrop only by its outline and its folds.
    lightness = image[..., 0]
    rough = ndimage.maximum_filter(lightness, 3) - ndimage.minimum_filter(lightness, 3) > 2.2
    areas, count = ndimage.label(~rough & (contrast < 10))
    sizes = np.bincount(areas.ravel(), minlength=count + 1)
    tint = np.bincount(areas.ravel(), contrast.ravel(), count + 1) / np.maximum(sizes, 1)
    is_backdrop = (tint < 1.5) & (sizes > 12)  # Also where a handle or a necklace encloses it.
    is_backdrop[areas[rim]] = True
    is_backdrop[0] = False
    backdrop = is_backdrop[areas] & (contrast < 10)
    # Outlines blend with the backdrop, so peel them off as far as the shape allows.
    for depth in (2, 1):
        core = ~ndimage.maximum_filter(backdrop, 2 * depth + 1)
        if core.sum() >= max(20, 0.15 * (~backdrop).sum()):
            return core
    thin = contrast > max(6, 0.4 * contrast.max())
    return thin if thin.sum() >= 5 else middle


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
    if not narrow or face.sum() < max(4, 0.2 * head.sum()):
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
