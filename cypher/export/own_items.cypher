// A page of described items, for items.csv. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
WITH max(item.id) AS last,
  collect(CASE WHEN item.placeholder IS NULL THEN item {
    .*, item_id: item.id, listed_at: item.listed_at.epochMillis,
    category: head([(item)-[:IN_CATEGORY]->(category) | category.name]),
    by_hand: [(item)-[:HAS_ATTRIBUTE {source: 'manual'}]->(value) | [value.kind, value.name]]
  } END) AS rows
RETURN last, rows
