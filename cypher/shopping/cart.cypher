// The lines of a user's cart, in the order in which they were added. $user.
MATCH (:User {id: $user})-[:OWNS]->(line:CartLine)
RETURN line.id AS id, line.item AS item, line.sku AS sku, line.quantity AS quantity
ORDER BY line.position
