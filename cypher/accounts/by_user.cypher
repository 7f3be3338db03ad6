// A user's account. $user.
MATCH (user:User {id: $user})-[:OWNS]->(account:Account)
RETURN user.id AS user, properties(account) AS account
