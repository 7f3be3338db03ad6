// The candidate has the pattern, silhouette or design of a given item, or one much like it.
// Parameters: see cypher/README.md.
MATCH (given:Item)-[:HAS_ATTRIBUTE]->(a:AttributeValue)
WHERE given.id IN $context AND a.kind IN ['pattern', 'silhouette', 'design']
MATCH (item:Item) WHERE item.id IN $candidates
CALL (given, item, a) {
  MATCH (item)-[:HAS_ATTRIBUTE]->(b:AttributeValue {kind: a.kind})
  RETURN b LIMIT 1
}
MATCH path = (given)-[:HAS_ATTRIBUTE]->(a)-[link:SIMILAR_TO*0..1]-(b)<-[:HAS_ATTRIBUTE]-(item)
WITH item, a, b, path, coalesce(link[0].score, 1.0) AS likeness WHERE likeness >= 0.6
// Most garments are plain, so sharing that says little.
WITH item, a, b, path, CASE WHEN a.name IN ['solid', 'regular'] THEN 0.2 ELSE 0.7 END * likeness AS strength
ORDER BY strength DESC, a.kind, a.name
WITH item, head(collect({a: a, b: b, path: path, strength: strength})) AS best
RETURN item.id AS candidate,
  CASE WHEN best.a = best.b THEN 'same ' + best.a.kind + ': ' + best.a.name
       ELSE 'similar ' + best.a.kind + ': ' + best.a.name + ' and ' + best.b.name END AS text,
  best.strength AS strength, best.path AS path
