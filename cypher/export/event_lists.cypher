// The events of a page of users: a row for each kind, with a list for each fact, which is several
// times as fast to read as a row for each event. Paged like export/items.
MATCH (user:User) WHERE user.id > $after
WITH user ORDER BY user.id LIMIT $limit
WITH max(user.id) AS last, collect(user) AS page
CALL (page) {
  UNWIND page AS user
  WITH user, user.id AS id, 0.0 / 0.0 AS unknown
  MATCH (user)-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->(target:Item|Outfit)
  // `collect` skips nulls, which would put the lists out of step.
  WITH type(event) AS type, target:Outfit AS on_outfit,
    coalesce(event.split = 'valid', false) AS valid,
    collect(id) AS users, collect(coalesce(target.id, '')) AS targets,
    collect(coalesce(event.at.epochSeconds, unknown)) AS times,
    collect(coalesce(event.order_id, '')) AS orders,
    collect(coalesce(event.visit_id, '')) AS visits,
    collect(coalesce(event.rating, unknown)) AS ratings
  RETURN collect([type, on_outfit, valid, users, targets, times, orders, visits, ratings]) AS rows
}
RETURN last, rows,
  ['type', 'on_outfit', 'valid', 'user', 'target', 'at', 'order', 'visit', 'rating'] AS columns
