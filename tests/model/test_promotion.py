"""Which new models go live, and items that arrive between trainings."""

import pandas as pd

from graphrec import Filters
from graphrec.errors import UnreachableError
from graphrec.model.config import make_config
from graphrec.train.comparison import compare
from graphrec.train.examples import build_examples
from graphrec.train.fit import fit_resumably
from tests.graphs import QUICK, styled_graph, trained

UNTRAINED = {"epochs": 1, "graph": False, "learning_rate": 1e-9, "id_learning_rate": 1e-9}


def test_the_live_model_is_the_rival_only_on_newer_rows():
    data = styled_graph(looks=1500, users=200)
    weak, good = (trained(data, refit=False, ranker=False, **s) for s in (UNTRAINED, {}))
    examples = build_examples(data, make_config("default", {}).seed)
    against_live = compare(weak, good, examples, 0)
    assert against_live["rival"] == "the live model"
    assert against_live["high"] < 0 < compare(good, weak, examples, 0)["low"]
    assert compare(good, good, examples, 0)["high"] == 0
    assert compare(weak, trained(data, ranker=False), examples, 0)["rival"] == "popularity"


def test_a_clearly_worse_model_is_stored_but_does_not_serve(trained_shop, folder_of):
    rows = (f"buyer-{u},navy-top-{n},2024-01-{u % 20 + 1:02}" for u in range(400) for n in [u % 2])
    again = (f"buyer-{u},navy-shoes-0,2024-01-{u % 21 + 1:02}" for u in range(400))
    lines = ["user_id,item_id,timestamp", *rows, *again]
    trained_shop.import_files(folder_of(interactions="\n".join(lines)))
    worse = trained_shop.train(settings=QUICK | UNTRAINED | {"prior": False, "ranker": False})
    assert worse.card.clearly_worse
    assert not worse.live
    assert trained_shop.recommend(reasons=False).model == 1
    trained_shop.promote(worse.version)
    assert trained_shop.recommend(reasons=False).model == worse.version


def test_an_imported_item_is_scored_from_its_content_at_once(trained_shop, folder_of):
    columns = "item_id,title,category,slot,audience,color"
    new = [f"new-{color},{color} bottom,Bottom,bottom,women,{color}" for color in ("navy", "red")]
    trained_shop.import_files(folder_of(items="\n".join([columns, *new])))
    for color in ("navy", "red"):
        answer = trained_shop.recommend(
            None, [f"{color}-top-0"], Filters(only=["new-navy", "new-red"]), reasons=False
        )
        assert answer.results[0].id == f"new-{color}"
    asked = pd.DataFrame({"context": "new-red", "candidate": ["navy-top-1", "red-top-1"]})
    assert trained_shop.score(asked).score.argmax() == 1


def test_a_model_goes_live_though_its_pairings_cannot_be_written(trained_shop, monkeypatch, caplog):
    def fail(*_):
        raise UnreachableError("Neo4j is away.")

    monkeypatch.setattr("graphrec.recommend.pairings.write_pairings", fail)
    assert trained_shop.train(settings=QUICK | {"epochs": 1, "ranker": False}).live
    assert "Pairings wait for `graphrec models refresh`" in caplog.text


def test_a_model_of_the_catalogue_alone_keeps_no_other_from_serving(shop, folder_of, monkeypatch):
    def clearly_worse(*arguments):
        fitted = fit_resumably(*arguments)
        fitted.model.card.comparison.update(rival="popularity", high=-1)
        return fitted

    shop.import_files(folder_of(items="item_id,slot,color\na,top,navy\nb,bottom,red\n"))
    assert not shop.train().card.learned
    shop.import_files(folder_of(interactions="user_id,item_id\nann,a\nann,b\nbo,a\n"))
    monkeypatch.setattr("graphrec.training.fit_resumably", clearly_worse)
    assert [shop.train(settings=QUICK, fresh=True).live for _ in range(2)] == [True, False]
