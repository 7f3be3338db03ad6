// Replace the lines of a user's cart. $user; $lines: [{id, item, sku, quantity, position}].
MATCH (user:User {id: $user})
CALL (user) {
  MATCH (user)-[:OWNS]->(old:CartLine)
  DETACH DELETE old
}
UNWIND $lines AS properties
CREATE (user)-[:OWNS]->(line:CartLine)
SET line = properties
