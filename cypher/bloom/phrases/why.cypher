// why $a with $b
// What links two items: looks, attribute values, like values, families and the model's pairing.
MATCH (a:Item) WHERE a.id = $a OR toLower(a.title) = toLower($a)
MATCH (b:Item) WHERE b.id = $b OR toLower(b.title) = toLower($b)
OPTIONAL CALL (a, b) {
  MATCH path = (a)-[:GOES_WITH]-(b) RETURN path
  UNION ALL
  MATCH path = (a)<-[:CONTAINS]-(:Outfit)-[:CONTAINS]->(b) RETURN path LIMIT 10
  UNION ALL
  MATCH path = (a)-[:HAS_ATTRIBUTE]->()-[link:SIMILAR_TO*0..1]-()<-[:HAS_ATTRIBUTE]-(b)
  WHERE coalesce(link[0].score, 1) >= 0.6
  RETURN path
  UNION ALL
  MATCH path = (a)-[:HAS_ATTRIBUTE]->()-[:IN_FAMILY]->()<-[:IN_FAMILY]-()<-[:HAS_ATTRIBUTE]-(b)
  RETURN path
}
RETURN a, b, path LIMIT 200
