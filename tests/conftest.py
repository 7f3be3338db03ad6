"""Real Neo4j servers, and encoders small enough to run in every test."""

import os
import shutil
import string
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from graphrec import Shop
from graphrec.settings import Settings
from graphrec.store.jars import ensure_jars
from tests.small_shop import tables

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Else examples draw on the literals of the modules loaded so far, and vary with the tests' order.
providers._get_local_constants = lambda: providers._local_constants

# A workspace whose server stays up between runs, to save its start. Tests empty its graph.
KEPT_SERVER = os.environ.get("GRAPHREC_TEST_SERVER")


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    """No test sees the developer's own server, keys or cached features."""
    user_cache = Settings(cache=os.environ.get("GRAPHREC_CACHE", "")).cache_folder
    jars, cache = ensure_jars(user_cache), tmp_path_factory.mktemp("cache")
    (cache / jars.name).symlink_to(jars)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GRAPHREC_", "NEO4J_", "OPENAI_")):
                patch.delenv(name)
        patch.setenv("GRAPHREC_CACHE", str(cache))
        # A short run never repays Java's second compiler. Without it, Java would keep only 48 MB
        # for compiled code, and queries fail when that is full.
        patch.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m")
        yield


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory):
    """Folders with a random ResNet and a random BERT that reads letter by letter."""
    import torch
    import transformers as hf

    torch.manual_seed(0)
    photo, text = tmp_path_factory.mktemp("resnet"), tmp_path_factory.mktemp("bert")
    resnet = hf.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    hf.ResNetModel(resnet).save_pretrained(photo)
    hf.ConvNextImageProcessor(size={"shortest_edge": 32}).save_pretrained(photo)
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    hf.BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(text)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    hf.BertModel(
        hf.BertConfig(vocab_size=len(tokens), num_attention_heads=2, **sizes)
    ).save_pretrained(text)
    return {"photo_encoder": str(photo), "text_encoder": str(text)}


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The settings that reach a managed server which tests share, one at a time."""
    owner = Shop(KEPT_SERVER or tmp_path_factory.mktemp("server"))
    status = owner.db.start()
    yield {"neo4j_uri": status.uri, "neo4j_password": status.password_file.read_text()}
    if not KEPT_SERVER:
        owner.db.stop()


@pytest.fixture(scope="session")
def empty_shop(tmp_path_factory, server, tiny_encoders):
    """Makes a new workspace on the shared server, whose graph it empties."""
    shops = []

    def make(**extra_settings):
        folder = tmp_path_factory.mktemp("workspace")
        lines = (f"{k} = '{v}'\n" for k, v in (server | tiny_encoders | extra_settings).items())
        (folder / "graphrec.toml").write_text("".join(lines))
        while shops:
            shops.pop().workspace.disconnect()
        shops.append(shop := Shop(folder))
        with closing(shop.workspace.connect()) as graph:
            graph.write_text(
                "MATCH (n) WHERE NOT n:Graphrec DETACH DELETE n",
                "MATCH (n:Graphrec) SET n = n {.id, .schema_version, .constraints}",
            )
        return shop

    yield make
    for shop in shops:
        shop.workspace.disconnect()


@pytest.fixture
def shop(empty_shop):
    return empty_shop()


@pytest.fixture(scope="session")
def new_trained_shop(tmp_path_factory, empty_shop):
    """Makes a workspace with tests/small_shop.py imported and enriched, and a live model.

    The model is trained in a shop that no test gets, so that the first is like all the others.
    """
    from tests.graphs import QUICK

    files = tmp_path_factory.mktemp("files")
    for name, table in tables().items():
        table.to_csv(files / f"{name}.csv", index=False)
    trainer = empty_shop()
    trainer.import_files(files)
    trainer.train(settings=QUICK | {"epochs": 8})

    def make(**extra_settings):
        shop = empty_shop(**extra_settings)
        shop.import_files(files)
        shop.enrich(offline=True)
        shutil.copytree(trainer.workspace.models.folder, shop.workspace.models.folder)
        return shop

    return make


@pytest.fixture
def trained_shop(new_trained_shop):
    return new_trained_shop()


@pytest.fixture
def folder_of(tmp_path_factory):
    """`folder_of(items="item_id\\na")` is a new folder with items.csv."""

    def write(**tables):
        folder = tmp_path_factory.mktemp("files")
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def cli():
    """`cli(shop, "stats")` runs the command in a process of its own, as a user would."""

    def run(shop, *arguments, status=0, **options):
        command = [sys.executable, "-m", "graphrec", *map(str, arguments)]
        place = ["--workspace", str(shop.workspace.folder)]
        result = subprocess.run(command + place, capture_output=True, text=True, **options)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
