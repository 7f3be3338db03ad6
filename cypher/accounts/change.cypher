// Change an account's password or standing, and end its logins. $user; $properties.
MATCH (user:User {id: $user})-[:OWNS]->(account:Account)
SET account += $properties
WITH user, account
CALL (user) {
  MATCH (user)-[:OWNS]->(session:Session)
  DETACH DELETE session
}
RETURN user.id AS user, properties(account) AS account
