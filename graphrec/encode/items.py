"""The frozen photo and text features of items."""

from dataclasses import replace

import numpy as np
import pandas as pd

from graphrec.domain import KINDS
from graphrec.encode.features import Encoders, identify
from graphrec.encode.palette import palette_vectors
from graphrec.errors import ModelError
from graphrec.loaders.vectors import stored_vectors
from graphrec.progress import log
from graphrec.settings import Settings

_TEXT_COLUMNS = ["title", "category", *KINDS, "brand", "details", "description"]
_LONGEST_TEXT = 4_000  # Characters; a network reads fewer tokens than this holds.


def item_texts(items: pd.DataFrame) -> list[str]:
    """Each item's name, categories, labels and description, trimmed and without repeats."""

    def text(cells: list[str]) -> str:
        lines = (" ".join(line.split()) for cell in cells for line in cell.splitlines())
        return ". ".join(dict.fromkeys(filter(None, lines)))[:_LONGEST_TEXT]

    return [text(cells) for cells in items[_TEXT_COLUMNS].to_numpy().tolist()]


def item_features(
    items: pd.DataFrame, encoders: Encoders, settings: Settings
) -> dict[str, np.ndarray]:
    """A row of zeros stands for a missing photo or text. Imported vectors replace an encoder."""
    digests, texts = items.photo.tolist(), item_texts(items)
    photo, text = (_ready_made(items, encoders, kind) for kind in ("photo", "text"))
    if photo is None:
        photo = encoders.photo_vectors(digests)
    if text is None:
        text = _for_language(texts, encoders, settings).text_vectors(texts)
    return {"photo": photo, "palette": palette_vectors(encoders, digests), "text": text}


def _ready_made(items: pd.DataFrame, encoders: Encoders, kind: str) -> np.ndarray | None:
    vectors = stored_vectors(encoders.ready_made, kind) if encoders.ready_made else None
    if vectors is None:
        return None
    log.info(f"Using imported {kind} vectors for {items.index.isin(vectors.ids).sum():,} items")
    return vectors.rows_for(items.index)


def is_japanese(texts: list[str]) -> bool:
    """Whether most texts hold kana, which no other language is written in."""
    written = pd.Series([text for text in texts if text], dtype="str")
    return bool(written.str.contains("[ぁ-ヺｦ-ﾝ]").mean() > 0.5)


def _for_language(texts: list[str], encoders: Encoders, settings: Settings) -> Encoders:
    if encoders.text_encoder != Settings.text_encoder or not is_japanese(texts):
        return encoders
    japanese = settings.japanese_text_encoder
    try:
        identify(japanese)
    except ModelError:
        if japanese != Settings.japanese_text_encoder:
            raise
        log.warning(
            f"{japanese} cannot be downloaded, so the multilingual encoder reads the texts."
        )
        return encoders
    return replace(encoders, text_encoder=japanese, text_pooling="cls")
