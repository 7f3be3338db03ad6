// What lists filter by and show, for a page of items (like export/items) and for those in $ids.
CALL () {
  MATCH (item:Item) WHERE item.id > $after
  RETURN item ORDER BY item.id LIMIT $limit
  UNION ALL
  MATCH (item:Item) WHERE item.id IN $ids
  RETURN item
}
OPTIONAL MATCH (item)-[:IN_CATEGORY]->(category:Category)
WITH max(item.id) AS last,
  collect([item.id, item.product_id, item.slot, item.audience, category.name,
           coalesce(item.placeholder, false),
           coalesce(item.available, true) AND coalesce(item.in_stock, true),
           item.title, item.price, item.currency, item.photo, item.image, item.url,
           item.listed_at.epochSeconds, coalesce(item.hidden, false)]) AS rows
RETURN last, rows,
  ['id', 'product', 'slot', 'audience', 'category', 'placeholder', 'available', 'title', 'price',
   'currency', 'photo', 'image', 'url', 'listed_at', 'hidden'] AS columns
