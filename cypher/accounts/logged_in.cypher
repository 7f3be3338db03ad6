// The account of a login that has not run out. $token_hash.
MATCH (session:Session {token_hash: $token_hash})<-[:OWNS]-(user:User)-[:OWNS]->(account:Account)
WHERE session.until > datetime() AND NOT account.disabled
RETURN user.id AS user, properties(account) AS account
