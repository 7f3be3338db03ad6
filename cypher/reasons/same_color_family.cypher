// The candidate's color is in the family of a given item's. Parameters: see cypher/README.md.
// Needs $context.
MATCH (given:Item)-[first:HAS_ATTRIBUTE]->(a {kind: 'color'}) USING INDEX SEEK given:Item(id)
WHERE given.id IN $context AND a.name <> 'multicolor'
CALL () {
  MATCH (item:Item)-[second:HAS_ATTRIBUTE]->(b {kind: 'color'}) USING INDEX SEEK item:Item(id)
  WHERE item.id IN $candidates
  RETURN item, second, b
}
CALL (given, first, a, b, second, item) {
  MATCH path = (given)-[first]->(a)-[:IN_FAMILY]->(family)<-[:IN_FAMILY]-(b)<-[second]-(item)
  RETURN path, ' (' + family.name + '): ' + a.name + ' and ' + b.name AS detail
  UNION ALL
  MATCH path = (given)-[first]->(a)<-[second]-(item)
  RETURN path, ': both ' + a.name AS detail
}
WITH item, detail, path ORDER BY given.id
WITH item, head(collect({detail: detail, path: path})) AS best
RETURN item.id AS candidate, 'same color family' + best.detail AS text, 0.8 AS strength,
  best.path AS path
