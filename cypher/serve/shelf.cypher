// What filters need to know of a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[:IN_CATEGORY]->(category:Category)
WITH max(item.id) AS last,
  collect([item.id, item.product_id, item.slot, item.audience, category.name, item.price,
           coalesce(item.available, true) AND coalesce(item.in_stock, true),
           coalesce(item.placeholder, false)]) AS rows
RETURN last, rows,
  ['id', 'product_id', 'slot', 'audience', 'category', 'price', 'available', 'placeholder'] AS columns
