// What each of the $users who exists has done, oldest first: [relationship type, the item's or
// outfit's id, the outfit's pieces or null]. Only the newest 200 views are read.
// Plan once.
UNWIND $users AS id
MATCH (user:User {id: id})
RETURN collect([id, user.returned IS NOT NULL,
  reverse(COLLECT {
    MATCH (user)-[view:VIEWED]->(target)
    WITH target ORDER BY coalesce(view.at.epochMillis, 0) DESC, target.id DESC LIMIT 200
    RETURN ['VIEWED', target.id, CASE WHEN target:Outfit THEN [] END]
  }) + COLLECT {
    MATCH (user)-[event:LIKED|DISLIKED|CARTED|PURCHASED|CREATED]->(target)
    RETURN [type(event), target.id, CASE WHEN target:Outfit THEN
      COLLECT { MATCH (target)-[:CONTAINS|HOLDS]->(piece) RETURN piece.id ORDER BY piece.id } END]
    ORDER BY coalesce(event.at.epochMillis, target.created_at.epochMillis, 0), target.id, type(event)
  }
]) AS rows
