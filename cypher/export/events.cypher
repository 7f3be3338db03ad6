// The events of a page of users. Paged like export/items.
MATCH (user:User) WHERE user.id > $after
WITH user ORDER BY user.id LIMIT $limit
OPTIONAL MATCH (user)-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->(target:Item|Outfit)
WITH max(user.id) AS last,
  collect(CASE WHEN event IS NOT NULL THEN
    [user.id, type(event), target.id, target:Outfit, event.at.epochSeconds, event.order_id,
     event.visit_id, event.rating, event.split] END) AS rows
RETURN last, rows,
  ['user', 'type', 'target', 'on_outfit', 'at', 'order', 'visit', 'rating', 'split'] AS columns
