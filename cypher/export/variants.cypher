// The sizes of a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[:HAS_VARIANT]->(variant:Variant)
WITH max(item.id) AS last,
  collect(CASE WHEN variant IS NOT NULL THEN [item.id, variant.sku, variant.stock] END) AS rows
RETURN last, rows, ['item', 'sku', 'stock'] AS columns
