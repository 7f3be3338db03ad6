// The user has picked the candidate before, alone or in a look. Parameters: see cypher/README.md.
// Needs $user.
MATCH path = (me:User {id: $user})-[event:LIKED|CARTED|CREATED]->(chosen)-[:CONTAINS*0..1]->(item:Item)
USING INDEX SEEK me:User(id)
WHERE item.id IN $candidates
WITH item, path, CASE
  WHEN type(event) = 'CREATED' THEN 'in a look that you made'
  WHEN type(event) = 'CARTED' THEN 'you put it in your cart'
  WHEN chosen:Outfit THEN 'in a look that you liked'
  ELSE 'you liked it' END AS text
ORDER BY text
WITH item, head(collect({text: text, path: path})) AS best
RETURN item.id AS candidate, best.text AS text, 0.75 AS strength, best.path AS path
