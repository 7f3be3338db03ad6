// Those of the $ids that are items.
MATCH (item:Item) WHERE item.id IN $ids
RETURN collect(item.id) AS ids
