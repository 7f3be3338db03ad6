import pytest

ITEMS = "item_id,title,category,color,price\n" + "".join(
    f"{id},{title},{title}s,navy,10\n"
    for id, title in {"a": "Shirt", "b": "Skirt", "c": "Boot", "007": "Belt", "7": "Belt"}.items()
)


@pytest.fixture
def shop(empty_shop, folder_of):
    shop = empty_shop()
    shop.import_files(folder_of(items=ITEMS))
    return shop


@pytest.fixture
def activity(shop):
    from graphrec.recommend.activities import Activities

    return lambda user: Activities(shop.workspace.graph).of([user])[0]
