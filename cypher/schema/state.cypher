// The schema version, and the marks that say which steps are up to date.
MATCH (node:Graphrec {id: 'state'})
RETURN properties(node) AS state
