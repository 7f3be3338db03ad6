// The candidate is like something that the user bought or liked: the same product, or the same
// category with a shared attribute. Parameters: see cypher/README.md.
// Needs $user.
MATCH (me:User {id: $user})-[event:PURCHASED|LIKED]->(mine:Item) USING INDEX SEEK me:User(id)
WHERE NOT EXISTS { (me)-[:DISLIKED]->(mine) }
WITH me, event, mine ORDER BY event.at IS NULL, event.at DESC, mine.id LIMIT 50
MATCH (item:Item) WHERE item.id IN $candidates
WITH DISTINCT me, event, mine, item WHERE item.slot = mine.slot AND item <> mine
CALL (me, event, mine, item) {
  WITH me, event, mine, item WHERE item.product_id = mine.product_id
  MATCH path = (me)-[event]->(mine)
  RETURN path, 'the same style in another color' AS shared, 0.85 AS strength
  UNION ALL
  MATCH (mine)-[:IN_CATEGORY]->(category)
  WITH DISTINCT category WHERE EXISTS { (item)-[:IN_CATEGORY]->(category) }
  MATCH (mine)-[has:HAS_ATTRIBUTE]->(value)
  WITH DISTINCT has, value
  WHERE value.kind IN ['color', 'pattern', 'silhouette', 'design']
    AND NOT value.name IN ['solid', 'regular fit', 'basic', 'multicolor']
  MATCH path = (me)-[event]->(mine)-[has]->(value)<-[:HAS_ATTRIBUTE]-(item)
  RETURN path, 0.65 AS strength,
    CASE value.kind WHEN 'color' THEN 'also ' + value.name
      ELSE 'same ' + replace(value.kind, 'design', 'detail') + ', ' + value.name END AS shared
}
WITH item, mine, event, shared, strength, path ORDER BY strength DESC, type(event) DESC, mine.id, shared
WITH item, head(collect({mine: mine, event: type(event), shared: shared, strength: strength, path: path})) AS best
RETURN item.id AS candidate,
  'like something you ' + CASE best.event WHEN 'PURCHASED' THEN 'bought' ELSE 'liked' END
    + coalesce(' (' + best.mine.title + ')', '') + ': ' + best.shared AS text,
  best.strength AS strength, best.path AS path
