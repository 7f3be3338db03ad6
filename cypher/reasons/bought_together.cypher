// Several other shoppers bought the candidate and a given item in one order, or on one day.
// Parameters: see cypher/README.md.
// Needs $context.
MATCH (item:Item) WHERE item.id IN $candidates
WITH collect(item) AS items
MATCH (given:Item) WHERE given.id IN $context
CALL (given) {
  MATCH (given)<-[first:PURCHASED]-(buyer)
  RETURN buyer, first LIMIT 300
}
CALL (items, buyer, first) {
  MATCH (buyer)-[second:PURCHASED]->(item) WHERE item IN items
  RETURN item, second
}
WITH given, item, buyer, first, second
WHERE item <> given AND buyer.id <> coalesce($user, '')
  AND coalesce(first.order_id = second.order_id, date(first.at) = date(second.at))
WITH given, item, count(DISTINCT buyer) AS buyers, head(collect([first, second])) AS example
ORDER BY buyers DESC, given.id
// One shopper's order is private.
WHERE buyers >= 2
WITH item, head(collect({given: given, buyers: buyers, example: example})) AS best
WITH item, best, best.given AS given, best.example[0] AS first, best.example[1] AS second
MATCH path = (given)<-[first]-()-[second]->(item)
WITH item, best, path, coalesce(given.title,
  head([(given)-[:IN_CATEGORY]->(category) | trim(last(split(category.name, '>')))]), given.id) AS name
RETURN item.id AS candidate,
  CASE size($context) WHEN 1 THEN 'other shoppers bought them together'
    ELSE 'other shoppers bought it with ' + name END AS text,
  0.9 - 0.3 / best.buyers AS strength, path
