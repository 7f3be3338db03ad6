// A page of accounts, newest first. $role: or null; $search: text, or ''; $skip; $limit.
MATCH (user:User)-[:OWNS]->(account:Account)
WHERE account.role = coalesce($role, account.role)
  AND (account.email CONTAINS toLower($search) OR toLower(account.name) CONTAINS toLower($search)
       OR user.id = $search)
WITH user, account ORDER BY account.created_at DESC, account.email
WITH collect([user, account]) AS pairs
RETURN size(pairs) AS total, COLLECT {
  UNWIND pairs AS pair
  RETURN {user: pair[0].id, account: properties(pair[1])} SKIP $skip LIMIT $limit
} AS rows
