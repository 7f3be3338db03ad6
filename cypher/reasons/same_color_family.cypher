// The candidate's color is in the family of a given item's. Parameters: see cypher/README.md.
MATCH (given:Item) WHERE given.id IN $context
MATCH (item:Item) WHERE item.id IN $candidates
CALL (given, item) {
  MATCH (given)-[:HAS_ATTRIBUTE]->(a:AttributeValue {kind: 'color'})
  MATCH (item)-[:HAS_ATTRIBUTE]->(b:AttributeValue {kind: 'color'})
  RETURN a, b LIMIT 1
}
CALL (given, item, a, b) {
  MATCH path = (given)-[:HAS_ATTRIBUTE]->(a)-[:IN_FAMILY]->(family:Family)
               <-[:IN_FAMILY]-(b)<-[:HAS_ATTRIBUTE]-(item)
  RETURN path, ' (' + family.name + '): ' + a.name + ' and ' + b.name AS detail
  UNION ALL
  WITH given, item, a, b WHERE a = b
  MATCH path = (given)-[:HAS_ATTRIBUTE]->(a)<-[:HAS_ATTRIBUTE]-(item)
  RETURN path, ': both ' + a.name AS detail
}
WITH item, detail, path ORDER BY given.id
WITH item, head(collect({detail: detail, path: path})) AS best
RETURN item.id AS candidate, 'same color family' + best.detail AS text, 0.8 AS strength,
  best.path AS path
