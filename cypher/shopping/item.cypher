// What an item's page says beyond a list, and what the user thinks of it. $item; $user: or null.
MATCH (item:Item {id: $item}) WHERE NOT coalesce(item.hidden, false)
OPTIONAL MATCH (user:User {id: $user})
RETURN item.description AS description, item.brand AS brand,
  [(item)-[:HAS_ATTRIBUTE]->(value) | [value.kind, value.name]] AS attributes,
  CASE WHEN user IS NULL THEN null
    WHEN EXISTS { (user)-[:DISLIKED]->(item) } THEN 'dislike'
    WHEN EXISTS { (user)-[:LIKED]->(item) } THEN 'like' END AS opinion
