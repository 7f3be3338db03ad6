// A page of the items that a user has an event with, latest first.
// $user; $type: such as 'PURCHASED'; $hidden: ids to leave out; $skip; $limit.
MATCH (:User {id: $user})-[event]->(item:Item)
WHERE type(event) = $type AND NOT coalesce(item.hidden, false) AND NOT item.id IN $hidden
WITH item, max(event.at) AS at ORDER BY at IS NULL, at DESC, item.id
WITH collect(item.id) AS ids
RETURN size(ids) AS total, COLLECT { UNWIND ids AS id RETURN id SKIP $skip LIMIT $limit } AS ids
