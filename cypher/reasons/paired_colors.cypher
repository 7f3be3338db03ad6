// The shop's looks often put the candidate's color, in its slot, with a given item's color in
// that item's slot. Counted in a sample of looks. Parameters: see cypher/README.md.
MATCH (given:Item)-[:HAS_ATTRIBUTE]->(a:AttributeValue {kind: 'color'}) WHERE given.id IN $context
CALL (given, a) {
  MATCH (a)<-[:HAS_ATTRIBUTE]-(alike:Item {slot: given.slot})<-[:CONTAINS]-(look:Outfit)
  WITH alike, look LIMIT 200
  MATCH (look)-[:CONTAINS]->(partner:Item)-[:HAS_ATTRIBUTE]->(b:AttributeValue {kind: 'color'})
  WHERE partner <> alike AND b <> a
  WITH b, partner.slot AS slot, count(DISTINCT look) AS looks,
       head(collect([alike, look, partner])) AS example
  WHERE looks >= 3
  RETURN b, slot, looks, example[0] AS alike, example[1] AS look, example[2] AS partner
}
MATCH (item:Item {slot: slot})-[:HAS_ATTRIBUTE]->(b) WHERE item.id IN $candidates
MATCH path = (a)<-[:HAS_ATTRIBUTE]-(alike)<-[:CONTAINS]-(look)-[:CONTAINS]->(partner)
             -[:HAS_ATTRIBUTE]->(b)
WITH item, a, b, path ORDER BY looks DESC, given.id
WITH item, head(collect({colors: a.name + ' with ' + b.name, path: path})) AS best
RETURN item.id AS candidate, 'this shop pairs ' + best.colors AS text, 0.6 AS strength,
  best.path AS path
