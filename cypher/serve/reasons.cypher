// All the reasons in one round trip, each path in words that name no other shopper.
// graphrec puts the files of reasons/ in place of the marked line. Parameters: see cypher/README.md.
// $paths: whether to return the evidence, which a list does not show.
// Plan once.
CALL () {
  RETURN null AS name, null AS candidate, null AS text, null AS strength, null AS path // reasons/*
}
WITH name, candidate, text, path ORDER BY strength DESC, name
RETURN collect([candidate, name, text] + CASE WHEN $paths THEN [
  [node IN nodes(path) | CASE
    WHEN node:User THEN CASE WHEN node.id = $user THEN 'you' ELSE 'another shopper' END
    WHEN node:Outfit THEN 'a look'
    WHEN node:Item THEN coalesce(node.title + ' [' + node.id + ']', node.id)
    ELSE node.name END],
  [relationship IN relationships(path) | type(relationship)]
] ELSE [] END) AS rows
