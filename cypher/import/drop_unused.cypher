// Remove users and items that are nothing but an id, as happens when their last row moves or goes.
CALL () {
  MATCH (user:User|TestUser)
  WHERE NOT EXISTS { (user)--() } AND keys(user) = ['id']
  DELETE user
}
MATCH (item:Item {placeholder: true})
WHERE NOT EXISTS { (item)-[:!GOES_WITH]-() }
DETACH DELETE item
