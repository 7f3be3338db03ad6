// Give pairs of values their one edge, or none. What a person set by hand is never replaced.
// $rows: [{kind, a, b, score or null, source}].
UNWIND $rows AS row
MATCH (a:AttributeValue {kind: row.kind, name: row.a}), (b:AttributeValue {kind: row.kind, name: row.b})
WHERE NOT EXISTS { (a)-[link:SIMILAR_TO]-(b) WHERE coalesce(link.source, 'manual') = 'manual' }
CALL (a, b) {
  MATCH (a)-[old:SIMILAR_TO]-(b)
  DELETE old
}
WITH a, b, row WHERE row.score IS NOT NULL
CREATE (a)-[:SIMILAR_TO {score: row.score, source: row.source}]->(b)
