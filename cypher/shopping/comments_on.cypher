// A page of an item's public comments, newest first. $item; $skip; $limit.
MATCH (comment:Comment {item: $item, hidden: false})<-[:OWNS]-(user:User)
WITH comment, user ORDER BY comment.at DESC
WITH collect([comment, user]) AS pairs
RETURN size(pairs) AS total, COLLECT {
  UNWIND pairs AS pair
  WITH pair[0] AS comment, pair[1] AS user SKIP $skip LIMIT $limit
  RETURN comment {.id, .item, .text, .at, .hidden, user: user.id, item_title: null,
    author: coalesce(head([(user)-[:OWNS]->(account:Account) | account.name]), '')}
} AS rows
