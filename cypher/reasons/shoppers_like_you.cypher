// Several shoppers who chose one of the user's items also chose the candidate. Counted in a
// sample of each item's shoppers. Parameters: see cypher/README.md.
// Needs $user.
MATCH (me:User {id: $user})
CALL (me) {
  MATCH (me)-[event:PURCHASED|LIKED|CREATED]->(chosen)
  WITH chosen, coalesce(event.at, chosen.created_at) AS at
  ORDER BY at IS NULL, at DESC, chosen.id LIMIT 30
  MATCH (chosen)-[:CONTAINS*0..1]->(item:Item)
  WITH DISTINCT item LIMIT 20
  RETURN item, false AS offered
  UNION ALL
  MATCH (item:Item) WHERE item.id IN $candidates
  RETURN item, true AS offered
}
CALL (me, item) {
  MATCH (item)<-[:CONTAINS*0..1]-(chosen) WITH chosen LIMIT 100
  MATCH (chosen)<-[event:PURCHASED|LIKED|CREATED]-(other) WHERE other <> me
  RETURN other, event LIMIT 200
}
WITH other, collect([item, event, offered]) AS choices WHERE size(choices) > 1
UNWIND [choice IN choices WHERE NOT choice[2]] AS mine
UNWIND [choice IN choices WHERE choice[2] AND choice[0] <> mine[0]] AS offer
WITH mine[0] AS mine, offer[0] AS item, count(DISTINCT other) AS others,
  head(collect([mine[1], offer[1]])) AS example
// One shopper's choice is not a taste, and could be traced to them.
WHERE others >= 2
WITH mine, item, others, example ORDER BY others DESC, mine.id
WITH item, head(collect({mine: mine, others: others, example: example})) AS best
WITH item, best.mine AS mine, best.others AS others, best.example[0] AS first, best.example[1] AS second
WITH item, mine, others, first, second, endNode(first) AS a, endNode(second) AS b
CALL (mine, a, first, second, b, item) {
  MATCH path = (mine)<-[:CONTAINS*0..1]-(a)<-[first]-()-[second]->(b)-[:CONTAINS*0..1]->(item)
  RETURN path LIMIT 1
  UNION ALL
  // They chose both items with one look.
  WITH a WHERE first = second
  MATCH path = (mine)<-[:CONTAINS]-(a)-[:CONTAINS]->(item)
  RETURN path LIMIT 1
}
RETURN item.id AS candidate, 'shoppers with your taste chose it' AS text,
  0.7 - 0.4 / others AS strength, path
