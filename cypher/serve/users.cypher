// The ids of a page of users. Paged like export/items.
MATCH (user:User) WHERE user.id > $after
WITH user ORDER BY user.id LIMIT $limit
WITH max(user.id) AS last, collect([user.id]) AS rows
RETURN last, rows, ['id'] AS columns
