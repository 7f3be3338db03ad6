// What an order's line can be matched by, for a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[:HAS_VARIANT]->(size:Variant)
WITH max(item.id) AS last,
  collect([item.id, coalesce(size.sku, ''), coalesce(item.shopify_title, item.title, ''),
           coalesce(item.color, ''), coalesce(size.size, ''), coalesce(size.gone, false)]) AS rows
RETURN last, rows, ['item', 'sku', 'title', 'color', 'size', 'gone'] AS columns
