// Those of a page of items that came from Shopify, with the shop's own pairings.
// Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
WITH max(item.id) AS last,
  collect(CASE WHEN item.shopify_title IS NOT NULL THEN
    [item.id, item.product_id, item.shopify_title, coalesce(item.paired, []),
     item.suggested IS NOT NULL] END) AS rows
RETURN last, rows, ['id', 'handle', 'title', 'paired', 'was_sent'] AS columns
