// All the reasons in one round trip, each path in words that name no other shopper.
// graphrec puts the files of reasons/ in place of the marked line. Parameters: see cypher/README.md.
// Plan once.
CALL () {
  RETURN null AS name, null AS candidate, null AS text, null AS strength, null AS path // reasons/*
}
RETURN name, candidate, text,
  [node IN nodes(path) | CASE
    WHEN node:User THEN CASE WHEN node.id = $user THEN 'you' ELSE 'another shopper' END
    WHEN node:Outfit THEN 'a look'
    WHEN node:Item THEN coalesce(node.title + ' [' + node.id + ']', node.id)
    ELSE node.name END] AS nodes,
  [relationship IN relationships(path) | type(relationship)] AS relationships
ORDER BY strength DESC, name
