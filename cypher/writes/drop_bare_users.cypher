// Remove those of the $users who are nothing but an id, as after a write that stored nothing.
MATCH (user:User) WHERE user.id IN $users AND NOT EXISTS { (user)--() } AND keys(user) = ['id']
DELETE user
