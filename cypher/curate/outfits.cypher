// A page of outfits, the newest first. $search: the id of an outfit, a piece or a maker, or '';
// $status: public, waiting, hidden or null; $skip; $limit.
CALL () {
  MATCH (outfit:Outfit) WHERE $search = '' RETURN outfit
  UNION ALL
  CALL () {
    MATCH (outfit:Outfit {id: $search}) RETURN outfit
    UNION
    MATCH (:Item {id: $search})<-[:CONTAINS|HOLDS]-(outfit:Outfit) RETURN outfit
    UNION
    MATCH (:User {id: $search})-[:CREATED]->(outfit:Outfit) RETURN outfit
  }
  RETURN outfit
}
WITH outfit,
  CASE WHEN outfit.hidden THEN 'hidden' WHEN outfit.private THEN 'waiting' ELSE 'public' END AS status
WHERE status = coalesce($status, status)
WITH outfit, status ORDER BY outfit.created_at IS NULL, outfit.created_at DESC, outfit.id
WITH collect([outfit, status]) AS found
RETURN size(found) AS total, COLLECT {
  UNWIND found AS pair
  WITH pair[0] AS outfit, pair[1] AS status SKIP $skip LIMIT $limit
  RETURN outfit {.id, .source, .created_at, status,
    maker: head([(maker:User)-[:CREATED]->(outfit) | maker.id]),
    items: [(outfit)-[:CONTAINS|HOLDS]->(item) | item.id][..12]}
} AS rows
