import shutil
from dataclasses import replace

import numpy as np
import pytest
import transformers
from PIL import Image

from graphrec.encode.features import Encoders
from graphrec.encode.networks import PhotoNetwork, TextNetwork
from graphrec.errors import ModelError
from graphrec.photos import PhotoStore
from graphrec.settings import Settings

TINY = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}


@pytest.fixture
def encoders(tmp_path, tiny_encoders):
    return Encoders(PhotoStore(tmp_path / "photos"), tmp_path / "features", **tiny_encoders)


@pytest.fixture
def bert(tmp_path, tiny_encoders):
    return shutil.copytree(tiny_encoders["text_encoder"], tmp_path / "bert")


def test_a_rerun_encodes_only_what_changed(shop, folder_of, monkeypatch):
    seen = []
    for network in (PhotoNetwork, TextNetwork):

        def spy(self, batch, encode=network.__call__):
            seen.extend(x if isinstance(x, str) else "photo" for x in batch)
            return encode(self, batch)

        monkeypatch.setattr(network, "__call__", spy)

    def encode(title, color):
        folder = folder_of(items=f"item_id,title,image\na,rerun,a.png\nb,{title},b.png\nc,,\n")
        Image.new("RGB", (40, 60), "#123456").save(folder / "a.png")
        Image.new("RGB", (40, 60), color).save(folder / "b.png")
        shop.import_files(folder)
        seen.clear()
        return shop.hetero_data()["item"]

    before = encode("rerun before", "#654321")
    after = encode("rerun after", "#a1b2c3")
    assert sorted(seen) == ["photo", "rerun after"]
    for name in ("photo", "text"):
        assert (before[name] == after[name]).all(dim=1).tolist() == [True, False, True]
        assert not after[name][2].any()


def test_a_photo_is_described_by_each_stage_of_its_network(tiny_encoders):
    network = PhotoNetwork(tiny_encoders["photo_encoder"], None, "cpu")
    red, blue = network([Image.new("RGB", (40, 60), color) for color in ("red", "blue")])
    assert len(red) == sum(network.model.config.hidden_sizes)
    assert not np.allclose(red[:8], blue[:8])


def test_padding_does_not_change_a_texts_vector(tiny_encoders):
    network = TextNetwork(tiny_encoders["text_encoder"], None, "cpu", "mean")
    alone, padded = network(["tee"])[0], network(["tee", "a much longer text " * 100])[0]
    assert np.allclose(alone, padded, atol=0.05)


def test_a_text_is_cut_to_what_the_model_can_read(encoders, bert):
    config = transformers.BertConfig(vocab_size=100, max_position_embeddings=16, **TINY)
    transformers.BertModel(config).save_pretrained(bert)
    assert replace(encoders, text_encoder=str(bert)).text_vectors(["long " * 50]).shape == (1, 8)


def test_a_name_that_is_no_folder_or_model_is_named(encoders):
    with pytest.raises(ModelError, match="no/such/encoder is neither a folder"):
        replace(encoders, text_encoder="no/such/encoder").text_vectors(["tee"])


@pytest.mark.parametrize("files", ["*", "tokenizer*", "*.safetensors"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_an_incomplete_or_damaged_folder_is_named(encoders, bert, files, damage):
    for path in bert.glob(files):
        damage(path)
    with pytest.raises(ModelError, match=r"bert cannot be loaded.*text_encoder"):
        replace(encoders, text_encoder=str(bert)).text_vectors(["tee"])


def test_swapped_encoders_are_refused(tiny_encoders):
    with pytest.raises(ModelError, match="cannot be loaded"):
        PhotoNetwork(tiny_encoders["text_encoder"], None, "cpu")
    with pytest.raises(ModelError, match="cannot be loaded"):
        TextNetwork(tiny_encoders["photo_encoder"], None, "cpu", "mean")


def test_a_japanese_catalogue_is_read_by_japanese_bert(empty_shop, folder_of, tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "赤い", "白い", "シャツ", "です"]
    (tmp_path / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    tokenizer = transformers.BertJapaneseTokenizer(
        str(tmp_path / "vocab.txt"),
        word_tokenizer_type="mecab",
        mecab_kwargs={"mecab_dic": "ipadic"},
    )
    tokenizer.save_pretrained(folder := tmp_path / "japanese")
    transformers.set_seed(0)
    config = transformers.BertConfig(vocab_size=len(words), initializer_range=0.3, **TINY)
    transformers.BertModel(config).save_pretrained(folder)
    network = TextNetwork(str(folder), None, "cpu", "cls")
    assert network.tokenizer.tokenize("赤いシャツです") == ["赤い", "シャツ", "です"]

    shop = empty_shop(text_encoder=Settings.text_encoder, japanese_text_encoder=folder)
    shop.import_files(folder_of(items="item_id,title\na,赤いシャツです\nb,白いシャツです\n"))
    texts = shop.hetero_data()["item"].text
    assert np.allclose(texts, network(["赤いシャツです", "白いシャツです"]), atol=0.05)
    assert not texts[0].equal(texts[1])
