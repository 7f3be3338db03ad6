// The held-out events of a page of users. Paged like export/items.
MATCH (user:TestUser) WHERE user.id > $after
WITH user ORDER BY user.id LIMIT $limit
OPTIONAL MATCH (user)-[event:TEST_EVENT]->(target)
WITH max(user.id) AS last,
  collect(CASE WHEN event IS NOT NULL THEN [user.id, event.event, target.id, target:Outfit] END) AS rows
RETURN last, rows, ['user', 'event', 'target', 'on_outfit'] AS columns
