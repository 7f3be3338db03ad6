// Many shoppers bought or liked the candidate in the two weeks up to the shop's newest event: one
// in 2,000 of all, though at least 5, and 20 always do. Parameters: see cypher/README.md.
MATCH (state:Graphrec {id: 'state'}) WHERE state.newest_event IS NOT NULL
CALL () { MATCH (user:User) RETURN count(user) AS everyone }
WITH state.newest_event - duration({days: 14}) AS since, everyone
MATCH (item:Item) WHERE item.id IN $candidates
CALL (item, since) {
  MATCH (item)<-[event:PURCHASED|LIKED]-(shopper)
  // Neo4j meets an item's latest-written events first, and an import writes day by day.
  WITH event, shopper LIMIT 2000
  WITH event, shopper WHERE event.at >= since
  WITH DISTINCT shopper LIMIT 20
  RETURN count(shopper) AS shoppers, head(collect(shopper)) AS shopper
}
WITH item, shopper WHERE shoppers = 20 OR (shoppers >= 5 AND shoppers * 2000 >= everyone)
WITH item, head([path = (item)<-[:PURCHASED|LIKED]-(shopper) | path]) AS path
RETURN item.id AS candidate, 'popular now' AS text, 0.4 AS strength, path
