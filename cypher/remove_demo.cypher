// Empty a graph that holds the demo shop. Nodes with other labels stay.
MATCH (state:Graphrec {id: 'state', demo: true})
SET state = {id: state.id, schema_version: state.schema_version}
WITH state
MATCH (node:Item|Variant|Category|AttributeValue|Family|Outfit|User|TestOutfit|TestUser)
DETACH DELETE node
