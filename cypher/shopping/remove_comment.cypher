// Remove a comment. $id; $user: whose it must be, or null.
MATCH (comment:Comment {id: $id})<-[:OWNS]-(user:User)
WHERE user.id = coalesce($user, user.id)
DETACH DELETE comment
RETURN user.id AS user
