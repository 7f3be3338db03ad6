// Several shoppers who chose what the user chose also chose the candidate.
// Parameters: see cypher/README.md.
MATCH (me:User {id: $user})-[event:PURCHASED|LIKED|CREATED]->()-[:CONTAINS*0..1]->(mine:Item)
WHERE NOT mine.id IN $candidates
WITH me, mine, max(event.at) AS latest ORDER BY latest DESC, mine.id LIMIT 20
CALL (me, mine) {
  MATCH (mine)<-[:CONTAINS*0..1]-()<-[:PURCHASED|LIKED|CREATED]-(other:User) WHERE other <> me
  RETURN other LIMIT 30
}
WITH other, head(collect(mine)) AS mine
CALL (other) {
  MATCH (other)-[:PURCHASED|LIKED|CREATED]->()-[:CONTAINS*0..1]->(item:Item)
  RETURN item LIMIT 100
}
WITH other, mine, item WHERE item.id IN $candidates
// One shopper's choice is not a taste, and could be traced to them.
WITH item, count(DISTINCT other) AS others, head(collect([mine, other])) AS example WHERE others >= 2
WITH item, others, example[0] AS mine, example[1] AS other
CALL (mine, other, item) {
  MATCH path = (mine)<-[:CONTAINS*0..1]-()<-[:PURCHASED|LIKED|CREATED]-(other)
               -[:PURCHASED|LIKED|CREATED]->()-[:CONTAINS*0..1]->(item)
  RETURN path LIMIT 1
}
RETURN item.id AS candidate, 'shoppers with your taste chose it' AS text,
  0.7 - 0.4 / others AS strength, path
