// Those of the items in $ids whose stock a file gave without sizes: as a size with the item's id.
MATCH (item:Item)-[:HAS_VARIANT]->(size) WHERE item.id IN $ids AND size.sku = item.id
RETURN collect(item.id) AS ids
