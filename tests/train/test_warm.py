"""When `train` goes on from the last fresh training, and what it then learns."""

import logging
import shutil

import numpy as np
import pytest

from graphrec import Shop
from graphrec.loaders.snapshot import save_snapshot
from graphrec.model.config import make_config
from graphrec.model.factors import NOBODY
from graphrec.train import warm
from graphrec.train.trainer import Trainer
from tests.graphs import QUICK, make_graph

USERS, ITEMS = 300, 120
STYLE = np.arange(ITEMS) % 4
_random = np.random.default_rng(0)
# Each user views twelve items of their style.
VIEWS = [
    (user, "viewed", "item", int(item), int(_random.integers(30)))
    for user in range(USERS)
    for item in _random.permutation(np.flatnonzero(user % 4 == STYLE))[:12]
]
NEWCOMER = [(USERS, "viewed", "item", item, 30) for item in range(1, 40, 4)]
TEXT = np.eye(4)[STYLE] + 0.3 * _random.standard_normal((ITEMS, 4))


def more_views(users, day=30):
    seen, random = {(user, item) for user, _, _, item, _ in VIEWS}, np.random.default_rng(1)
    unseen = {u: [i for i in range(u % 4, ITEMS, 4) if (u, i) not in seen] for u in users}
    return [(user, "viewed", "item", random.choice(unseen[user]), day) for user in users]


def train(folder, events, text=TEXT, fresh=False, **settings):
    data = make_graph(["top"] * ITEMS, events=events, users=USERS + 1, text=text)
    # The newcomer's row comes first, so that every other user's row moves.
    data["user"].id = [f"user{USERS}", *(f"user{n}" for n in range(USERS))]
    data["user", "viewed", "item"].edge_index[0].add_(1).remainder_(USERS + 1)
    save_snapshot(data, folder / "snapshot")
    shop, settings = Shop(folder), QUICK | {"epochs": 2, "ranker": False} | settings
    version = shop.train(settings=settings, snapshot=folder / "snapshot", fresh=fresh).version
    return shop.workspace.models.load(version)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    return folder, train(folder, VIEWS)


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first[0], tmp_path / "shop")


def own_style_first(model, users):
    """How often an item of a user's style outscores one of another."""
    numbers = model.user_numbers(f"user{user}" for user in users)
    scores = model.score_all(numbers, np.full((len(users), 1), NOBODY), np.arange(ITEMS))
    styles = [1 if user == USERS else user % 4 for user in users]
    rows = zip(scores, styles, strict=True)
    return np.mean([row[style == STYLE, None] > row[style != STYLE] for row, style in rows])


def test_a_warm_retrain_learns_the_new_rows_and_keeps_the_rest(first, folder):
    events = VIEWS + NEWCOMER + more_views(range(100))
    model = train(folder, events)
    assert model.card.started_from == 1
    assert own_style_first(model, [USERS]) > 0.9
    assert own_style_first(model, range(USERS)) > own_style_first(first[1], range(USERS)) - 0.01
    assert model.card.comparison["rival"] == "model 1"
    assert 20 <= model.card.comparison["rows"] < 80  # About half of the new ones.
    assert model.card.newest_row > first[1].card.newest_row
    assert model.prior_weights == first[1].prior_weights

    # It starts from the same state each time, so nothing adds up over retrains.
    again = train(folder, events)
    assert again.card.started_from == 1
    assert np.array_equal(again.factors.users, model.factors.users)
    assert train(folder, events, fresh=True).card.started_from is None


def test_the_trial_is_judged_on_rows_that_it_has_not_learned(folder, monkeypatch):
    learned, judged, make = [], [], Trainer.__init__

    def note_learned(trainer, name, data, examples, *others):
        learned.append({*zip(examples.user, examples.target, strict=True)})
        make(trainer, name, data, examples, *others)

    def note_judged(model, rival, rows, seed):
        judged.extend(zip(rows.user[rows.valid], rows.target[rows.valid], strict=True))
        return {}

    monkeypatch.setattr(Trainer, "__init__", note_learned)
    monkeypatch.setattr(warm, "compare", note_judged)
    new = more_views(range(100))
    train(folder, VIEWS + new)
    assert judged
    assert set(judged) <= {(user, item) for user, _, _, item, _ in new}
    assert not set(judged) & learned[0]
    assert set(judged) <= learned[-1]


def test_the_same_rows_give_the_same_model(first, folder):
    assert np.array_equal(train(folder, VIEWS).factors.items, first[1].factors.items)


@pytest.mark.parametrize(
    ("reason", "events", "text"),
    [
        ("erased", VIEWS[12:] + NEWCOMER, TEXT),
        ("erased", VIEWS[12:] + more_views([0]), TEXT),  # And has come back.
        ("removed", VIEWS[:-6] + NEWCOMER, TEXT),
        ("rows are new", VIEWS + more_views(range(USERS)), TEXT),
        ("items are new or changed", VIEWS + NEWCOMER, -TEXT),
        ("7 days", VIEWS + more_views([0], day=40), TEXT),
    ],
)
def test_what_calls_for_a_fresh_start(folder, reason, events, text, caplog, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("graphrec.training.fit_resumably", interrupt)
    with caplog.at_level(logging.INFO, "graphrec"), pytest.raises(KeyboardInterrupt):
        train(folder, events, text)
    assert reason in caplog.text
    assert not (folder / "models/training/kept.safetensors").exists()


def test_a_model_that_needed_smaller_steps_is_gone_on_from(tmp_path):
    smaller = make_config("default", QUICK).in_smaller_steps(2)
    train(tmp_path, VIEWS, batch_size=smaller.batch_size, graph_steps=smaller.graph_steps)
    assert train(tmp_path, VIEWS + NEWCOMER).card.started_from == 1


def test_other_settings_start_afresh(folder):
    assert train(folder, VIEWS + NEWCOMER, epochs=1).card.started_from is None


def test_a_warm_retrain_that_is_clearly_worse_gives_way_to_a_fresh_one(folder, monkeypatch, caplog):
    restore = Trainer.restore

    def forgetful(trainer, state):
        rows = ("user_table.weight", "nodes.ids", "nodes.ids/average")
        restore(trainer, state | {n: 0 * state[n] for n in rows if n in state})

    monkeypatch.setattr(Trainer, "restore", forgetful)
    monkeypatch.setattr(warm, "_EPOCHS", 0)
    with caplog.at_level(logging.INFO, "graphrec"):
        assert train(folder, VIEWS + more_views(range(150))).card.started_from is None
    assert "clearly worse than model 1" in caplog.text


def test_an_erasure_removes_the_kept_state(trained_shop):
    kept = trained_shop.workspace.models.folder / "training/kept.safetensors"
    kept.parent.mkdir(exist_ok=True)
    kept.touch()
    trained_shop.users.erase("red-fan-0")
    assert not kept.exists()
