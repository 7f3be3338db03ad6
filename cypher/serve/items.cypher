// What a result shows of those items that exist. $ids: item ids.
MATCH (item:Item) WHERE item.id IN $ids
RETURN item.id AS id, item.title AS title, item.slot AS slot, item.price AS price,
  item.currency AS currency, item.photo AS photo,
  head([(item)-[:IN_CATEGORY]->(category) | category.name]) AS category,
  coalesce(item.available, true) AND coalesce(item.in_stock, true) AS available
