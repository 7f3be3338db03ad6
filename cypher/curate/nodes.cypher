// Items as nodes, to be drawn. $ids: their ids.
MATCH (item:Item) WHERE item.id IN $ids
RETURN item
