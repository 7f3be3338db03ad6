// Replace all families. $rows: [{kind, name, family}].
CALL () { MATCH (family:Family) WHERE family.kind IS NOT NULL DETACH DELETE family }
UNWIND $rows AS row
MATCH (value:AttributeValue {kind: row.kind, name: row.name})
MERGE (family:Family {kind: row.kind, name: row.family})
CREATE (value)-[:IN_FAMILY]->(family)
