// Clear the marks of a graph that held the demo shop, once its nodes are gone.
MATCH (state:Graphrec {id: 'state', demo: true})
SET state = state {.id, .schema_version, .constraints}
