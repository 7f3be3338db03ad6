// The candidate is in several looks. Parameters: see cypher/README.md.
MATCH (item:Item) WHERE item.id IN $candidates
WITH item, COUNT { (item)<-[:CONTAINS]-() } AS looks WHERE looks >= 3
CALL (item) {
  MATCH path = (item)<-[:CONTAINS]-(:Outfit)
  RETURN path LIMIT 1
}
RETURN item.id AS candidate, 'styled in ' + looks + ' looks' AS text, 0.3 AS strength, path
