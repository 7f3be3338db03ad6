// Several shoppers bought the candidate and a given item in one order, or on one day.
// Parameters: see cypher/README.md.
MATCH (given:Item) WHERE given.id IN $context
CALL (given) {
  MATCH (given)<-[first:PURCHASED]-(buyer:User)
  RETURN buyer, first LIMIT 300
}
MATCH path = (given)<-[first]-(buyer)-[second:PURCHASED]->(item:Item)
WHERE item.id IN $candidates
  AND coalesce(first.order_id = second.order_id, date(first.at) = date(second.at))
WITH item, count(DISTINCT buyer) AS buyers, head(collect(path)) AS path
WHERE buyers >= 2
RETURN item.id AS candidate, 'other shoppers bought them together' AS text,
  0.9 - 0.3 / buyers AS strength, path
