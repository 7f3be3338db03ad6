"""`kill -9` or a full disk, then the same command again. GRAPHREC_FAULT_SEED picks other points."""

import os
import random
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from graphrec import Shop
from graphrec.backup import archive
from graphrec.errors import DatabaseError
from graphrec.store.jars import ensure_jars
from tests.contents import graph_contents
from tests.faults.victim import command, run
from tests.graphs import QUICK
from tests.mirror import JARS, serving_jars
from tests.small_shop import COLORS, tables

SEED = os.environ.get("GRAPHREC_FAULT_SEED", "0")
NO_ENCODERS = {"photo_encoder": "none", "text_encoder": "none"}
BRIEF = QUICK | {"epochs": 1}


def points(steps, count):
    """One in each of `count` equal stretches."""
    stretches = np.array_split(range(steps), min(count, steps))
    chance = random.Random(SEED)
    return [chance.choice(stretch.tolist()) for stretch in stretches]


def scratch_in(folder):
    return [path for path in folder.rglob(".*") if path.name != ".gitignore"]


@pytest.fixture(scope="module")
def stages(empty_shop, tmp_path_factory):
    """The small shop's files, and a backup of it before and after training."""
    files, backups = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("backups")
    content = tables()
    items = content["items"]
    items["image"] = (items.color + ".png").where(items.color != "")
    for color in COLORS:
        Image.new("RGB", (16, 16), color).save(files / f"{color}.png")
    content["interactions"]["user_id"] += "@example.com"
    for name, table in content.items():
        table.to_csv(files / f"{name}.csv", index=False)
    shop = empty_shop(**NO_ENCODERS, customer_key="the same in every workspace")
    shop.import_files(files)
    shop.db.backup(backups / "imported")
    shop.train(settings=BRIEF)
    shop.db.backup(backups / "trained")

    def at(stage):
        shop = empty_shop(**NO_ENCODERS, customer_key="the same in every workspace")
        if stage != "empty":
            shop.db.restore(backups / stage)
        return shop

    return SimpleNamespace(files=files, trained=backups / "trained", at=at)


def outcome(shop):
    """A rerun may give the model a higher number, and its pairings another mark."""
    with Shop(shop.workspace.folder) as shop:
        graph, live = shop.workspace.graph, shop.workspace.models.live()
        named = graph.read_text("MATCH ()-[pairing:GOES_WITH]->() RETURN DISTINCT pairing.model")
        assert [row["pairing.model"] for row in named] == ([live] if live else [])
        photos = sorted(path.name for path in shop.workspace.photos.folder.glob("*/*"))
        best = [result.id for result in shop.recommend(reasons=False).results] if live else []
        return graph_contents(graph, ignoring=("model", "run")), photos, best


def assert_reruns_mend(prepare, count, name, *arguments, **options):
    def work(shop):
        return partial(command, shop.workspace.folder, name, *arguments, **options)

    steps = run(work(clean := prepare()))
    expected = outcome(clean)
    for point in points(steps, count):
        models = (shop := prepare()).workspace.models
        had_a_model = models.live()
        assert run(work(shop), kill_at=point) is None
        if had_a_model and name != "db.restore":
            assert models.live_model(), point
        assert isinstance(run(work(shop)), int), point
        assert outcome(shop) == expected, point
        assert not scratch_in(shop.workspace.folder), point


def test_import(stages):
    assert_reruns_mend(lambda: stages.at("empty"), 6, "import_files", stages.files)


def test_enrich(stages):
    assert_reruns_mend(lambda: stages.at("imported"), 4, "enrich")


def test_train(stages):
    assert_reruns_mend(lambda: stages.at("trained"), 4, "train", settings=BRIEF | {"seed": 1})


def test_promote(stages):
    def with_two_models():
        shop = stages.at("trained")
        shop.add_model(shop.workspace.models.path(1))
        return shop

    assert_reruns_mend(with_two_models, 4, "promote", 2)


def test_restore(stages):
    prepare = partial(stages.at, "imported")
    assert_reruns_mend(prepare, 4, "db.restore", stages.trained, overwrite=True)


def test_a_killed_restore_is_noticed_and_needs_no_overwrite(stages):
    shop = stages.at("empty")
    work = partial(command, shop.workspace.folder, "db.restore", stages.trained)
    assert run(work, kill_at=12) is None
    with pytest.raises(DatabaseError, match=r"has not finished.*db restore"):
        Shop(shop.workspace.folder).stats()
    assert isinstance(run(work), int)
    assert shop.recommend().results


def test_backup(stages, tmp_path):
    work = partial(command, stages.at("trained").workspace.folder, "db.backup", tmp_path / "file")
    steps = run(work)
    for point in [*points(steps, 4), steps - 1]:
        assert run(work, kill_at=point) is None
        with archive.reading(tmp_path / "file") as reader:
            assert reader.manifest.model == 1
    assert run(work) >= steps
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_the_first_download(tmp_path):
    with serving_jars(tmp_path) as mirror:

        def fetch(name):
            return partial(ensure_jars, tmp_path / name, mirror.url, mirror.manifest)

        for point in range(run(fetch("clean"))):
            assert run(fetch(f"cache-{point}"), kill_at=point) is None
            assert isinstance(run(fetch(f"cache-{point}")), int)
            [folder] = (tmp_path / f"cache-{point}").iterdir()
            assert {jar.read_bytes() for jar in folder.glob("*.jar")} == {*JARS.values()}
            assert not scratch_in(folder)


def test_the_first_start(tmp_path):
    """Each attempt gets further than the last, and one leaves Java running behind it."""
    try:
        for point in ("ports.json", "neo4j/password'", "EntryPoint", "CONSTRAINT graphrec_user"):
            assert run(partial(command, tmp_path, "stats"), kill_at=point) is None
        with Shop(tmp_path) as shop:
            assert not any(shop.stats().values())
        assert not scratch_in(tmp_path)
    finally:
        Shop(tmp_path).db.stop()


@pytest.mark.parametrize("name", ["train", "db.backup"])
def test_a_full_disk_is_one_message_and_loses_nothing(stages, tmp_path, name):
    shop = stages.at("trained")
    shop.db.backup(file := tmp_path / "file")
    before = outcome(shop), file.read_bytes()
    arguments = {"settings": BRIEF} if name == "train" else {"path": file}
    work = partial(command, shop.workspace.folder, name, **arguments)
    assert "There is no room to write" in run(work, largest_file=20_000)
    assert (outcome(shop), file.read_bytes()) == before
    assert not scratch_in(shop.workspace.folder) + scratch_in(tmp_path)
