// Change the marks of schema/state. $properties: a map.
MERGE (node:Graphrec {id: 'state'})
SET node += $properties
