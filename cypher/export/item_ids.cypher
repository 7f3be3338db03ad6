// The ids of a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
WITH max(item.id) AS last, collect([item.id]) AS rows
RETURN last, rows, ['id'] AS columns
