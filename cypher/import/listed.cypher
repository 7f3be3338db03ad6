// Which items and products there are, a page at a time. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
WITH max(item.id) AS last,
  collect([item.id, coalesce(item.product_id, item.id),
           coalesce(item.available_if_shown, item.available, true),
           coalesce(item.placeholder, false), coalesce(item.suggested, []),
           EXISTS { (item)-[:HAS_VARIANT]->(size) WHERE size.gone IS NULL }]) AS rows
RETURN last, rows, ['id', 'product', 'available', 'placeholder', 'suggested', 'sized'] AS columns
