// The candidate and a given item are in the same looks. Parameters: see cypher/README.md.
MATCH path = (given:Item)<-[:CONTAINS]-(:Outfit)-[:CONTAINS]->(item:Item)
WHERE given.id IN $context AND item.id IN $candidates
WITH item, given, count(*) AS looks, head(collect(path)) AS path
ORDER BY looks DESC, given.id
WITH item, head(collect({given: given, looks: looks, path: path})) AS best
RETURN item.id AS candidate,
  'worn together in ' + best.looks + CASE best.looks WHEN 1 THEN ' look' ELSE ' looks' END
    + CASE WHEN size($context) > 1 THEN ' with ' + coalesce(best.given.title, best.given.id) ELSE '' END
    AS text,
  1.0 - 0.2 / best.looks AS strength, best.path AS path
