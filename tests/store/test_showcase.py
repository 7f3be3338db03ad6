import pytest

from graphrec.errors import InputError
from graphrec.store.schema import set_state


def test_the_demo_neither_mixes_with_a_shops_data_nor_removes_it(shop, folder_of):
    shop.import_files(folder_of(items="item_id\na\n"))
    with pytest.raises(InputError, match="a shop's own data"):
        shop.demo()
    with pytest.raises(InputError, match="nothing was removed"):
        shop.remove_demo()
    assert shop.stats()["items"] == 1


@pytest.mark.parametrize("name", ["models", "photos", "demo"])
def test_the_demo_refuses_a_folder_with_files_that_removing_it_would_delete(shop, name):
    (shop.workspace.folder / name).mkdir()
    (shop.workspace.folder / name / "mine.txt").touch()
    with pytest.raises(InputError, match="already holds files"):
        shop.demo()


def test_removing_a_demo_that_another_workspace_installed_keeps_this_ones_files(shop):
    set_state(shop.workspace.graph, demo=True)
    shop.workspace.models.folder.mkdir()
    shop.remove_demo()
    assert shop.workspace.models.folder.exists()
