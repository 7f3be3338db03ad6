// The sizes of a page of items, for variants.csv. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[:HAS_VARIANT]->(size:Variant)
WITH item, size ORDER BY item.id, size.sku
RETURN max(item.id) AS last,
  collect(size {
    .*, item_id: item.id, available: CASE WHEN size.gone THEN false ELSE size.available END
  }) AS rows
