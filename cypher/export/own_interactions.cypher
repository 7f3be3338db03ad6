// The events of a page of users, for interactions.csv. Paged like export/items.
// Held-out ones keep their split, so that an import sets them apart again.
CALL () {
  MATCH (user:User) WHERE user.id > $after RETURN user ORDER BY user.id LIMIT $limit
  UNION ALL
  MATCH (user:TestUser) WHERE user.id > $after RETURN user ORDER BY user.id LIMIT $limit
}
WITH user.id AS id, collect(user) AS namesakes ORDER BY id LIMIT $limit
UNWIND namesakes AS user
OPTIONAL MATCH (user)-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED|TEST_EVENT]->(target)
WITH id, event, target ORDER BY id, event.at, event.key
RETURN max(id) AS last,
  collect(event {
    .order_id, .visit_id, .rating, .split, user_id: id, event_id: event.key,
    event: coalesce(event.event, type(event)), timestamp: event.at.epochMillis,
    item_id: CASE WHEN target:Item THEN target.id END,
    outfit_id: CASE WHEN target:Outfit THEN target.id END
  }) AS rows
