// A page of users, those with an account first. $search: part of an id or of an account's address,
// or ''; $user: $search as a user's id; $skip; $limit.
CALL () {
  MATCH (user:User)-[:OWNS]->(account:Account)
  WHERE account.email CONTAINS toLower($search) OR user.id CONTAINS $search
  RETURN user ORDER BY account.created_at DESC, user.id
  UNION
  MATCH (user:User) WHERE user.id IS NOT NULL AND (user.id CONTAINS $search OR user.id = $user)
  RETURN user ORDER BY user.id
}
WITH collect(user) AS found
RETURN size(found) AS total, COLLECT {
  UNWIND found AS user
  WITH user SKIP $skip LIMIT $limit
  OPTIONAL MATCH (user)-[:OWNS]->(account:Account)
  RETURN {id: user.id, email: account.email, role: account.role,
    disabled: coalesce(account.disabled, false),
    purchases: COUNT { (user)-[:PURCHASED]->() },
    events: COUNT { (user)-[:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->() },
    looks: COUNT { (user)-[:CREATED]->() }}
} AS rows
