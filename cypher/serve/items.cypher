// Those of the items that exist. $ids: item ids.
MATCH (item:Item) WHERE item.id IN $ids
RETURN item.id AS id
