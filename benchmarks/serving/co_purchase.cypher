// The usual graph recommendation for $user: what else did the buyers of my items buy?
MATCH (me:User {id: $user})-[:PURCHASED]->(:Item)<-[:PURCHASED]-(:User)-[:PURCHASED]->(item:Item)
WITH me, item, count(*) AS score
WHERE NOT EXISTS { (me)-[:PURCHASED]->(item) }
RETURN item.id AS id, item.title AS title, item.price AS price, score
ORDER BY score DESC
LIMIT 10
