"""Copying the items' photos into the workspace, from disk or from their URLs."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from graphrec.loaders.fetch import Failure, Fetcher, Limits, Network, is_url
from graphrec.loaders.images import PhotoFolder
from graphrec.loaders.limits import MAX_PHOTO_BYTES
from graphrec.photos import PhotoStore, UnreadablePhotoError
from graphrec.progress import bar, examples

LIMITS = Limits(MAX_PHOTO_BYTES, seconds=30, silence=10)
FRESH_SECONDS = 7 * 86_400  # After this a URL is asked again: its photo may have been replaced.

Outcomes = Iterator[tuple[str, str | Failure]]


def keep_photos(
    images: Sequence[str], folder: Path | None, photos: PhotoStore, trusted: Sequence[Network]
) -> tuple[dict[str, str], list[str]]:
    """The digest of each image that could be read, and notes on the others."""
    urls = [image for image in images if is_url(_absolute(image))]
    paths = [image for image in images if not is_url(_absolute(image))]
    digests, failures = {}, defaultdict(list)
    for outcomes in (_from_disk(paths, folder, photos), _from_urls(urls, photos, trusted)):
        for image, outcome in outcomes:
            if isinstance(outcome, Failure):
                failures[outcome.cause].append(image[:200])
            else:
                digests[image] = outcome
    return digests, [
        f"Photos left out, {cause} ({len(failed):,}): {examples(sorted(failed), 3)}. "
        "The next import tries again."
        for cause, failed in failures.items()
    ]


def _absolute(image: str) -> str:
    return f"https:{image}" if image.startswith("//") else image


def _from_disk(paths: Sequence[str], folder: Path | None, photos: PhotoStore) -> Outcomes:
    if folder is None:
        yield from ((path, Failure("not a URL")) for path in paths)
    elif paths:
        with PhotoFolder(folder) as files:
            for path in bar("Reading photos", len(paths), "photos", paths):
                try:
                    yield path, photos.add(files.read(path))
                except UnreadablePhotoError as error:
                    yield path, Failure(str(error))


def _from_urls(images: Sequence[str], photos: PhotoStore, trusted: Sequence[Network]) -> Outcomes:
    known = photos.recall(images) if images else {}
    fresh = {image for image, (_, at) in known.items() if time.time() - at < FRESH_SECONDS}
    yield from ((image, known[image][0]) for image in fresh)
    wanted = [image for image in images if image not in fresh]
    if not wanted:
        return
    spellings = defaultdict(list)
    for image in wanted:
        spellings[_absolute(image)].append(image)
    with Fetcher(LIMITS, trusted) as fetcher:
        arriving = fetcher.fetch(spellings)
        for url, content in bar("Fetching photos", len(spellings), "photos", arriving):
            for image in spellings[url]:
                outcome = content if isinstance(content, Failure) else _kept(image, content, photos)
                stale = isinstance(outcome, Failure) and image in known
                yield image, known[image][0] if stale else outcome


def _kept(url: str, content: bytes, photos: PhotoStore) -> str | Failure:
    try:
        digest = photos.add(content)
    except UnreadablePhotoError as error:
        return Failure(str(error))
    photos.remember(url, digest)
    return digest
