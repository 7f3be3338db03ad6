// The shop's looks put the candidate's color with a given item's color, each in its slot, clearly
// more often than they use that color anyway. Counted in samples of looks.
// Parameters: see cypher/README.md.
// Needs $context.
MATCH (item:Item)-[:HAS_ATTRIBUTE]->(b {kind: 'color'}) USING INDEX SEEK item:Item(id)
WHERE item.id IN $candidates
WITH collect([item, b]) AS wanted, collect(DISTINCT item.slot) AS slots, collect(DISTINCT b) AS colors
WHERE size($context) > 0 AND size(wanted) > 0
CALL (slots, colors) {
  MATCH (look:Outfit) WITH look LIMIT 10000
  // Evenly spread, since neighbours in a file are often of one season or one stylist.
  WITH collect(look) AS looks
  UNWIND range(0, size(looks) - 1, size(looks) / 400 + 1) AS place
  WITH looks[place] AS look
  MATCH (look)-[:CONTAINS]->(piece) WHERE piece.slot IN slots
  WITH piece.slot AS slot,
    head([(piece)-[:HAS_ATTRIBUTE]->(color) WHERE color IN colors | color]) AS color
  RETURN collect([slot, color]) AS anywhere
}
WITH wanted, slots, colors, anywhere WHERE size(anywhere) > 0
MATCH (given:Item)-[:HAS_ATTRIBUTE]->(a {kind: 'color'}) USING INDEX SEEK given:Item(id)
WHERE given.id IN $context
CALL (given, a, slots, colors) {
  MATCH (a)<-[:HAS_ATTRIBUTE]-(alike) WITH alike LIMIT 2000
  WITH alike WHERE alike.slot = given.slot
  // One much-styled item does not speak for its color.
  CALL (alike) { MATCH (alike)<-[:CONTAINS]-(look) RETURN look LIMIT 5 }
  WITH alike, look LIMIT 200
  MATCH (look)-[:CONTAINS]->(piece) WHERE piece <> alike AND piece.slot IN slots
  WITH alike, look, piece,
    head([(piece)-[:HAS_ATTRIBUTE]->(color) WHERE color IN colors | color]) AS color
  RETURN collect([piece.slot, color, alike, look, piece]) AS beside
}
UNWIND wanted AS pair
WITH given, a, pair[0] AS item, pair[1] AS b,
  [row IN beside WHERE row[0] = pair[0].slot] AS beside,
  [row IN anywhere WHERE row[0] = pair[0].slot] AS anywhere
WITH given, a, item, b, [row IN beside WHERE row[1] = b] AS seen,
  size(beside) * (size([row IN anywhere WHERE row[1] = b]) + 1.0) / (size(anywhere) + 1) AS expected
// A fifth more than chance would give, and two standard deviations beyond that.
WHERE a <> b AND size(seen) >= 3 AND size(seen) >= 1.2 * expected + 2 * sqrt(expected)
WITH item, a, b, seen[0] AS example ORDER BY size(seen) / expected DESC, given.id
WITH item, head(collect([a, b] + example[2..])) AS best
WITH item, best[0] AS a, best[1] AS b, best[2] AS alike, best[3] AS look, best[4] AS piece
MATCH path = (a)<-[:HAS_ATTRIBUTE]-(alike)<-[:CONTAINS]-(look)-[:CONTAINS]->(piece)-[:HAS_ATTRIBUTE]->(b)
RETURN item.id AS candidate, 'this shop pairs ' + a.name + ' with ' + b.name AS text,
  0.6 AS strength, path
