// A page of the looks that a user made, latest first. $user; $hidden: item ids to leave out; $skip; $limit.
MATCH (:User {id: $user})-[:CREATED]->(look:Outfit)
WITH look ORDER BY look.created_at DESC, look.id
WITH collect(look) AS looks
RETURN size(looks) AS total, COLLECT {
  UNWIND looks AS look
  WITH look SKIP $skip LIMIT $limit
  RETURN {
    id: look.id,
    public: NOT coalesce(look.private, false) AND NOT coalesce(look.hidden, false),
    items: [(look)-[:CONTAINS|HOLDS]->(item)
            WHERE NOT coalesce(item.hidden, false) AND NOT item.id IN $hidden | item.id]
  }
} AS rows
