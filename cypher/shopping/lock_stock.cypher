// Take turns with other changes to these items and their sizes, and say which are for sale. $items.
MATCH (item:Item) WHERE item.id IN $items
WITH item ORDER BY item.id
SET item._lock = true REMOVE item._lock
FOREACH (size IN [(item)-[:HAS_VARIANT]->(size) | size] | SET size._lock = true REMOVE size._lock)
WITH item WHERE coalesce(item.available, true) AND coalesce(item.in_stock, true)
RETURN collect(item.id) AS for_sale
