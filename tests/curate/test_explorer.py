"""The explorer shows the fashion graph, and nothing else that the database holds."""

from itertools import count

import pytest

from graphrec.curate import scene
from graphrec.curate.explorer import NEIGHBOURS
from graphrec.errors import InputError, NotFoundError
from graphrec.writes.events import Event
from tests.small_shop import ODD_IDS


@pytest.fixture(scope="module")
def shop(new_trained_shop):
    return new_trained_shop()


def found(shop, text):
    return next(iter(shop.studio.explorer.search(text).nodes.values()))


def test_search_finds_ids_and_names(shop):
    assert [found(shop, odd).properties["id"] for odd in ODD_IDS] == ODD_IDS
    assert (found(shop, "red-fan-1").label, found(shop, "BLUES").label) == ("User", "Family")


def test_each_step_brings_a_few_more_neighbours_until_all_are_shown(shop):
    key, seen = found(shop, "Shoes").key, []
    for step in count():
        neighbours = shop.studio.explorer.expand(key, step)
        assert len(neighbours.links) <= NEIGHBOURS
        seen += [node.properties["id"] for node in neighbours.nodes.values() if node.key != key]
        if not neighbours.more:
            break
    assert sorted(seen) == sorted(f"{c}-shoes-{n}" for c in ("navy", "red") for n in range(6))


def test_accounts_logins_keys_and_comments_are_out_of_reach(shop):
    user = shop.accounts.register("mia@example.com", "correct horse battery").account.user
    shop.events.record([Event(user, "like", "dress")])
    shop.comments.add(user, "dress", "Lovely")
    shop.keys.create("backend", ["admin"])
    shown = list(scene.perspective()["labels"])
    others = shop.workspace.graph.read_text(
        "MATCH (n) WHERE NOT labels(n)[0] IN $shown RETURN elementId(n) AS key, n", shown=shown
    )
    assert {"Account", "Comment"} <= {label for row in others for label in row["n"].labels}

    around = shop.studio.explorer.expand(found(shop, user).key)
    assert sorted(node.label for node in around.nodes.values()) == ["Item", "User"]
    assert not shop.studio.explorer.search("mia@example.com").nodes
    assert not scene.Scene().add(row["n"] for row in others).nodes
    for row in others:
        with pytest.raises(NotFoundError):
            shop.studio.explorer.expand(row["key"])


def test_a_private_look_shows_its_pieces_and_an_untitled_one_goes_by_its_category(shop):
    shop.catalog.put_items([{"item_id": "untitled", "category": "Women > Capes"}])
    shop.catalog.put_outfit("mine", ["untitled", "dress"], user="red-fan-0", source="shopper")
    around = shop.studio.explorer.expand(found(shop, "mine").key)
    pieces = {node.caption for node in around.nodes.values() if node.label == "Item"}
    assert pieces == {"Capes", found(shop, "dress").properties["title"]}
    assert found(shop, "untitled").caption == "Capes"


def test_a_phrase_is_blooms_own_query(shop, monkeypatch):
    explorer = shop.studio.explorer
    assert "looks with $item" in [phrase.wording for phrase in explorer.phrases()]
    looks = explorer.ask("looks", {"item": "red-top-0"})
    assert [node.label for node in looks.nodes.values()].count("Outfit") == 5 and not looks.more
    with pytest.raises(InputError, match="each blank"):
        explorer.ask("why", {"a": "dress"})
    with pytest.raises(NotFoundError):
        explorer.ask("../stats")

    monkeypatch.setattr(scene, "MAX_NODES", 4)
    cut = explorer.ask("looks", {"item": "red-top-0"})
    assert len(cut.nodes) == 4 and cut.more
    assert all({link.source, link.target} <= cut.nodes.keys() for link in cut.links.values())


def test_the_color_map_paints_each_color_in_itself(shop):
    nodes = shop.studio.explorer.ask("color_map").nodes.values()
    colors = {node.caption: node.color for node in nodes}
    red, _, blue = bytes.fromhex(colors["navy"][1:])
    assert "blues" in colors and blue > red


def test_each_reason_is_drawn_as_its_path(shop):
    question = ("navy-bottom-1", "navy-fan-0", ["navy-top-0"])
    shop.rules.add("pin", ["navy-bottom-1"])
    why = shop.studio.explorer.why(*question)
    assert [trail.text for trail in why.trails] == [r.text for r in shop.explain(*question).reasons]
    [worn] = [trail for trail in why.trails if trail.text.startswith("worn together")]
    assert [why.nodes[key].label for key in worn.nodes] == ["Item", "Outfit", "Item"]
    assert [why.links[key].type for key in worn.links] == ["CONTAINS"] * 2
