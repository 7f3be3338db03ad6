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
