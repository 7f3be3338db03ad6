// Remove a $user's events of one relationship $type on an $item or an $outfit.
MATCH (:User {id: $user})-[event:LIKED|DISLIKED]->(target)
WHERE type(event) = $type AND target.id = CASE WHEN target:Item THEN $item ELSE $outfit END
DELETE event
RETURN count(*) AS removed
