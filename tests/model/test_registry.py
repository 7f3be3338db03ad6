"""Model versions: what rollback and pruning leave, with files that are damaged or gone."""

import pytest

from graphrec import Shop
from graphrec.doctor import live_model
from graphrec.errors import InputError, NotFoundError


@pytest.fixture(scope="module")
def model(new_trained_shop):
    return new_trained_shop().workspace.models.load(1)


@pytest.fixture
def models(model, tmp_path):
    """Five versions, which went live in turn."""
    models = Shop(tmp_path).workspace.models
    for _ in range(5):
        models.promote(models.add(model))
    return models


def numbers(models):
    return [stored.version for stored in models.versions()]


def test_rollback_and_listing_pass_over_what_is_damaged_or_gone(models, caplog):
    models.path(4).write_bytes(b"damaged")
    models.path(3).unlink()
    assert numbers(models) == [1, 2, 5]
    assert "4.safetensors is damaged" in caplog.text
    assert models.previous() == models.rollback() == models.live() == 2
    models.path(1).write_bytes(b"")
    with pytest.raises(NotFoundError, match="before this one"):
        models.rollback()
    assert models.live() == 2


def test_rollback_never_stays_on_the_live_model(models):
    models.promote(4)
    models.path(5).unlink()
    assert models.rollback() == 3


def test_pruning_keeps_the_newest_the_live_one_and_the_one_before_it(models, cli, tmp_path):
    models.promote(1)
    models.promote(2)
    models.newcomers_path(3).touch()
    shop = Shop(tmp_path)
    assert "3, 4" in cli(shop, "models", "prune", "--keep", 1).stdout
    assert numbers(models) == [1, 2, 5] and not models.newcomers_path(3).exists()
    assert (shop.prune_models(), models.rollback(), models.rollback()) == ([], 1, 5)
    with pytest.raises(InputError, match="at least"):
        shop.prune_models(0)


def test_the_doctor_names_a_damaged_model_or_history(models, tmp_path):
    workspace = Shop(tmp_path).workspace
    assert live_model(workspace) == "model 5 loads"
    for file in (models.path(5), models.folder / "live.json"):
        file.write_bytes(b"")
        with pytest.raises(InputError, match=f"{file.name} is damaged"):
            live_model(workspace)
