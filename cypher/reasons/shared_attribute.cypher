// The candidate has the pattern, silhouette or design of a given item, or one much like it.
// Parameters: see cypher/README.md.
// Needs $context.
MATCH (given:Item)-[first:HAS_ATTRIBUTE]->(a) USING INDEX SEEK given:Item(id)
WHERE given.id IN $context AND a.kind IN ['pattern', 'silhouette', 'design']
  // Most garments are plain, so sharing that says nothing.
  AND NOT a.name IN ['solid', 'regular fit', 'basic']
CALL () {
  MATCH (item:Item)-[second:HAS_ATTRIBUTE]->(b) USING INDEX SEEK item:Item(id)
  WHERE item.id IN $candidates AND NOT b.name IN ['solid', 'regular fit', 'basic']
  RETURN item, second, b
}
// The cut of a blouse and the cut of trousers are not compared.
WITH DISTINCT given, first, a, b, second, item
WHERE a.kind = b.kind AND (a = b OR a.kind <> 'silhouette' OR given.slot = item.slot)
MATCH path = (given)-[first]->(a)-[link:SIMILAR_TO*0..1]-(b)<-[second]-(item)
WITH item, a, b, path, coalesce(link[0].score, 1.0) AS likeness
ORDER BY likeness DESC, a.kind, a.name
WHERE likeness >= 0.6
WITH item, head(collect({a: a, b: b, path: path, likeness: likeness})) AS best
WITH item, best, replace(best.a.kind, 'design', 'detail') + ': ' + best.a.name AS shared
RETURN item.id AS candidate,
  CASE WHEN best.a = best.b THEN 'same ' + shared
       ELSE 'similar ' + shared + ' and ' + best.b.name END AS text,
  0.7 * best.likeness AS strength, best.path AS path
