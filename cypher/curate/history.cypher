// The items that a user met last, each with the latest thing that they did. $user: an id; $limit.
MATCH (:User {id: $user})-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->(item:Item)
WITH item, event ORDER BY event.at IS NULL, event.at DESC, item.id
WITH item, head(collect(event)) AS event
RETURN item.id AS id, type(event) AS type ORDER BY event.at IS NULL, event.at DESC, id LIMIT $limit
