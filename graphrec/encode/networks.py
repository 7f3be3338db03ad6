"""Pretrained photo and text networks, run through transformers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image, ImageOps

from graphrec.device import choose_device, has_fast_bfloat16, out_of_memory_suppressed
from graphrec.errors import ModelError

MAX_TOKENS = 256
_CPU_PHOTO_BATCH = 4  # Larger batches fall out of the processor's cache.

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class PhotoNetwork:
    def __init__(self, name: str, revision: str | None, device: str) -> None:
        self.processor = _load(transformers.AutoImageProcessor, name, revision)
        model = _load(transformers.AutoModel, name, revision)
        # A two-tower model such as CLIP has its photo half inside.
        self.model = _place(getattr(model, "vision_model", model), device)
        self.model.to(memory_format=torch.channels_last)
        timm_model = getattr(model, "timm_model", None)  # A few of those show only their end.
        self._has_stages = timm_model is None or hasattr(timm_model, "forward_intermediates")

    def __call__(self, photos: Sequence[Image.Image]) -> np.ndarray:
        return in_batches_that_fit(self._encode, photos)

    @torch.inference_mode()
    def _encode(self, photos: Sequence[Image.Image]) -> np.ndarray:
        inputs = self.processor([_square(photo) for photo in photos], return_tensors="pt")
        pixels = inputs["pixel_values"].to(self.model.device, self.model.dtype)
        batches = pixels.split(_CPU_PHOTO_BATCH) if pixels.is_cpu else [pixels]
        return torch.cat([self._described(batch) for batch in batches]).cpu().numpy()

    def _described(self, pixels: torch.Tensor) -> torch.Tensor:
        """The last stage names the garment. The earlier ones still see its colours and texture."""
        output = self.model(pixel_values=pixels, output_hidden_states=self._has_stages)
        stages = {maps.shape[2:]: maps for maps in output.hidden_states or () if maps.ndim == 4}
        early = [maps.mean((2, 3), dtype=torch.float32) for maps in list(stages.values())[:-1]]
        return torch.cat([*early, self._pooled(output).float()], dim=1)

    def _pooled(self, output: Any) -> torch.Tensor:
        # ViT checkpoints hold no weights for their pooler, which would be random.
        untrained_pooler = self.model.config.model_type in ("vit", "deit")
        if untrained_pooler or output.get("pooler_output") is None:
            return output.last_hidden_state[:, 0]
        return output.pooler_output.flatten(1)


class TextNetwork:
    def __init__(self, name: str, revision: str | None, device: str, pooling: str) -> None:
        self.tokenizer = _load(transformers.AutoTokenizer, name, revision)
        model = _load(transformers.AutoModel, name, revision)
        self.model = _place(getattr(model, "text_model", model), device)
        # Without its files a tokenizer still loads, and reads every word as unknown.
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise _unusable(name, "it has no tokenizer files")
        if self.tokenizer.pad_token is None:
            raise _unusable(name, "its tokenizer cannot pad")
        # RoBERTa's kind keeps two positions for itself.
        positions = getattr(self.model.config, "max_position_embeddings", MAX_TOKENS + 2) - 2
        self.limit = min(MAX_TOKENS, self.tokenizer.model_max_length, positions)
        self.pooling = pooling

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return in_batches_that_fit(self._encode, texts)

    @torch.inference_mode()
    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        inputs = self.tokenizer(
            list(texts), padding=True, truncation=True, max_length=self.limit, return_tensors="pt"
        ).to(self.model.device)
        tokens = self.model(**inputs).last_hidden_state.float()
        if self.pooling == "cls":
            return tokens[:, 0].cpu().numpy()
        present = inputs["attention_mask"].unsqueeze(-1)
        return ((tokens * present).sum(1) / present.sum(1)).cpu().numpy()


def in_batches_that_fit(
    encode: Callable[[Sequence[Any]], np.ndarray], inputs: Sequence[Any]
) -> np.ndarray:
    with out_of_memory_suppressed():
        return encode(inputs)
    if not (half := len(inputs) // 2):
        raise _too_large()
    return np.concatenate([in_batches_that_fit(encode, p) for p in (inputs[:half], inputs[half:])])


def _too_large() -> ModelError:
    return ModelError(
        "There is not enough memory for the encoder. Choose another device or a smaller encoder."
    )


def _load(loader: Any, name: str, revision: str | None) -> Any:
    try:
        return loader.from_pretrained(name, revision=revision, trust_remote_code=False)
    except Exception as error:  # Each file format and model family raises its own.
        raise _unusable(name, str(error).strip().partition("\n")[0]) from error


def _unusable(name: str, cause: str) -> ModelError:
    return ModelError(
        f"The encoder {name} cannot be loaded: {cause.rstrip('.')}. "
        "Set photo_encoder to a whole image model, and text_encoder to a whole text model."
    )


def _place(model: Any, device_name: str) -> Any:
    device = choose_device(device_name)
    with out_of_memory_suppressed():
        return model.to(device, torch.bfloat16 if has_fast_bfloat16(device) else torch.float32)
    raise _too_large()


def _square(photo: Image.Image) -> Image.Image:
    """Pad with the backdrop's colour, since processors crop the ends off a tall garment."""
    side = max(photo.size)
    return ImageOps.pad(photo, (side, side), color=photo.getpixel((0, 0)))  # type: ignore[arg-type]
