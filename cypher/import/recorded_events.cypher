// The events that were recorded singly under a key of the caller's, which a row with that
// event_id replaces. $users: user ids.
MATCH (user:User) WHERE user.id IN $users
MATCH (user)-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->() WHERE event.event_id IS NOT NULL
RETURN collect([user.id, event.event_id, event.key]) AS rows
