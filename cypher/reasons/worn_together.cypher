// The candidate and a given item are in the same looks. Parameters: see cypher/README.md.
// Needs $context.
MATCH (item:Item) WHERE item.id IN $candidates
WITH collect(item) AS items
MATCH path = (given:Item)<-[:CONTAINS]-()-[:CONTAINS]->(item) USING INDEX SEEK given:Item(id)
WHERE given.id IN $context AND item IN items
WITH item, given, count(*) AS looks, head(collect(path)) AS path
ORDER BY looks DESC, given.id
WITH item, head(collect({given: given, looks: looks, path: path})) AS best
WITH item, best, best.given AS given
WITH item, best, coalesce(given.title,
  head([(given)-[:IN_CATEGORY]->(category) | trim(last(split(category.name, '>')))]), given.id) AS name
RETURN item.id AS candidate,
  CASE size($context) WHEN 1 THEN 'worn together'
    ELSE 'worn with ' + name END
    + ' in ' + best.looks + CASE best.looks WHEN 1 THEN ' look' ELSE ' looks' END AS text,
  1.0 - 0.2 / best.looks AS strength, best.path AS path
