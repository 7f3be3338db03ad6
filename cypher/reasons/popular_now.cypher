// Several shoppers bought or liked the candidate in the two weeks up to the shop's newest event.
// Parameters: see cypher/README.md.
MATCH (state:Graphrec {id: 'state'})
WITH state.newest_event - duration({days: 14}) AS since
MATCH (item:Item) WHERE item.id IN $candidates
CALL (item, since) {
  MATCH (item)<-[event:PURCHASED|LIKED]-(shopper:User) WHERE event.at >= since
  WITH DISTINCT shopper LIMIT 5
  RETURN count(shopper) AS shoppers
}
WITH item, since WHERE shoppers = 5
CALL (item, since) {
  MATCH path = (item)<-[event:PURCHASED|LIKED]-(:User) WHERE event.at >= since
  RETURN path LIMIT 1
}
RETURN item.id AS candidate, 'popular now' AS text, 0.4 AS strength, path
