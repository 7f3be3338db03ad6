// What an order's line can be matched by, for a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[:HAS_VARIANT]->(size:Variant)
WITH max(item.id) AS last,
  collect(CASE WHEN item.placeholder IS NULL OR size IS NOT NULL THEN
    [item.id, coalesce(item.product_id, item.id), coalesce(size.sku, ''),
     coalesce(item.shopify_title, item.title, ''), coalesce(item.color, ''),
     coalesce(size.size, ''), coalesce(size.gone, false)] END) AS rows
RETURN last, rows, ['item', 'product', 'sku', 'title', 'color', 'size', 'gone'] AS columns
