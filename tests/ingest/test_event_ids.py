import pytest

from graphrec import InputError


def test_two_files_cannot_give_one_id_to_two_events(shop, folder_of):
    header = "event_id,user_id,item_id,event\n"
    views, purchases = header + "1,ann,a,view", header + "2,ann,a,purchase\n1,bo,b,purchase"
    with pytest.raises(InputError, match=r"interactions_b\.csv, line 3: another file"):
        shop.import_files(folder_of(interactions_a=views, interactions_b=purchases))
    shop.import_files(folder_of(interactions_a=views, interactions_b=views))
    assert shop.stats()["interactions"] == 1


def test_events_on_an_unknown_outfit_are_reported(shop, folder_of):
    report = shop.import_files(folder_of(interactions="user_id,outfit_id\nann,unheard-of"))
    assert any("unheard-of" in note for note in report.notes)


def test_a_later_file_may_correct_an_event_but_not_take_its_id(shop, folder_of, ask):
    def load(row):
        shop.import_files(folder_of(interactions=f"event_id,user_id,item_id\n{row}\n"))

    for row in ("1,visitor,a", "1,ann,a", "1,ann,b"):
        load(row)
    with pytest.raises(InputError, match="line 2: this event_id is that of another user"):
        load("1,bo,c")
    assert ask(shop, "MATCH (u)-[:PURCHASED]->(i) RETURN u.id + ' ' + i.id") == ["ann b"]
