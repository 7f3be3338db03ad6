// A page of all comments, newest first. $item, $hidden: or null; $search: text, or ''; $skip; $limit.
MATCH (comment:Comment)<-[:OWNS]-(user:User)
WHERE comment.item = coalesce($item, comment.item) AND comment.hidden = coalesce($hidden, comment.hidden)
  AND (toLower(comment.text) CONTAINS toLower($search) OR $search IN [comment.item, user.id])
WITH comment, user ORDER BY comment.at DESC
WITH collect([comment, user]) AS pairs
RETURN size(pairs) AS total, COLLECT {
  UNWIND pairs AS pair
  WITH pair[0] AS comment, pair[1] AS user SKIP $skip LIMIT $limit
  OPTIONAL MATCH (item:Item {id: comment.item})
  RETURN comment {.id, .item, .text, .at, .hidden, user: user.id, item_title: item.title,
    author: coalesce(head([(user)-[:OWNS]->(account:Account) | account.name]), '')}
} AS rows
