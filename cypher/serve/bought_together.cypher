// What several shoppers bought in one order with an item, or on the same day. $item: its id.
// Counted in a sample of a bestseller's purchases. One shopper's order is private.
MATCH (given:Item {id: $item})<-[first:PURCHASED]-(buyer)
WITH given, first, buyer LIMIT 1000
MATCH (buyer)-[second:PURCHASED]->(item:Item)
WHERE item <> given
  AND coalesce(first.order_id = second.order_id, date(first.at) = date(second.at))
WITH item, count(DISTINCT buyer) AS buyers WHERE buyers >= 2
RETURN collect(item.id) AS items, collect(buyers) AS buyers
