// What the studio's lists show of items. $ids: their ids.
MATCH (item:Item) WHERE item.id IN $ids
RETURN item.id AS id, item.title AS title, coalesce(item.slot, 'other') AS slot,
  head([(item)-[:IN_CATEGORY]->(category) | category.name]) AS category,
  item.audience AS audience, item.price AS price, item.currency AS currency, item.photo AS photo,
  coalesce(item.hidden, false) AS hidden,
  coalesce(item.available, true) AND coalesce(item.in_stock, true) AS for_sale,
  COUNT { (item)<-[:CONTAINS]-() } AS looks,
  COUNT { (item)<-[:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]-() } AS events
