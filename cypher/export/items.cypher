// A page of items with all their content. $after: the last id of the page before; $limit: its size.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[:IN_CATEGORY]->(category:Category)
WITH max(item.id) AS last,
  collect([item.id, item.product_id, item.title, item.description, item.details, category.name,
           item.slot, item.audience, item.brand, item.photo, item.price,
           item.listed_at.epochSeconds, item.available AND coalesce(item.in_stock, true),
           item.color, item.design, item.pattern, item.sleeve_length, item.length,
           item.silhouette, item.sleeve, item.neck]) AS rows
RETURN last, rows,
  ['id', 'product_id', 'title', 'description', 'details', 'category', 'slot', 'audience', 'brand',
   'photo', 'price', 'listed_at', 'available', 'color', 'design', 'pattern', 'sleeve_length',
   'length', 'silhouette', 'sleeve', 'neck'] AS columns
