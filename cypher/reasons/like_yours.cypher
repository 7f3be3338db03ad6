// The candidate is like something that the user bought or liked: the same product, or the same
// category with a shared attribute. Parameters: see cypher/README.md.
MATCH (me:User {id: $user})-[event:PURCHASED|LIKED]->(mine:Item)
WITH me, event, mine ORDER BY event.at DESC, mine.id LIMIT 50
MATCH (item:Item) WHERE item.id IN $candidates AND item.slot = mine.slot AND item <> mine
CALL (me, event, mine, item) {
  WITH me, event, mine, item WHERE item.product_id = mine.product_id
  MATCH path = (me)-[event]->(mine)
  RETURN path, 'another color of it' AS shared, 0.85 AS strength
  UNION ALL
  MATCH (mine)-[:IN_CATEGORY]->()<-[:IN_CATEGORY]-(item)
  MATCH path = (me)-[event]->(mine)-[:HAS_ATTRIBUTE]->(value:AttributeValue)<-[:HAS_ATTRIBUTE]-(item)
  WHERE value.kind IN ['color', 'pattern', 'silhouette', 'design']
    AND NOT value.name IN ['solid', 'regular']
  RETURN path, 'also ' + value.name AS shared, 0.65 AS strength
}
WITH item, mine, event, shared, strength, path ORDER BY strength DESC, type(event) DESC, mine.id, shared
WITH item, head(collect({mine: mine, event: type(event), shared: shared, strength: strength, path: path})) AS best
RETURN item.id AS candidate,
  'like something you ' + CASE best.event WHEN 'PURCHASED' THEN 'bought' ELSE 'liked' END
    + ' (' + coalesce(best.mine.title, best.mine.id) + '): ' + best.shared AS text,
  best.strength AS strength, best.path AS path
