// Give items their value of a kind, or none. What a person set by hand is never replaced.
// $rows: [{item, kind, name or null, source, method}].
UNWIND $rows AS row
MATCH (item:Item {id: row.item})
WHERE NOT EXISTS {
  (item)-[has:HAS_ATTRIBUTE]->({kind: row.kind}) WHERE coalesce(has.source, 'manual') = 'manual'
}
CALL (item, row) {
  MATCH (item)-[old:HAS_ATTRIBUTE]->({kind: row.kind})
  DELETE old
}
WITH row.kind AS kind, row.name AS name, collect([item, row]) AS owners WHERE name IS NOT NULL
MERGE (value:AttributeValue {kind: kind, name: name})
WITH value, owners
UNWIND owners AS owner
WITH value, owner[0] AS item, owner[1] AS row
CREATE (item)-[:HAS_ATTRIBUTE {source: row.source, method: row.method}]->(value)
