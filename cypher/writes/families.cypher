// Give new values a family until the next enrich. $rows: [{kind, name, family}].
UNWIND $rows AS row
WITH DISTINCT row.kind AS kind, row.name AS name, row.family AS family
MATCH (value:AttributeValue {kind: kind, name: name}) WHERE NOT EXISTS { (value)-[:IN_FAMILY]->() }
MERGE (group:Family {kind: kind, name: family})
MERGE (value)-[:IN_FAMILY]->(group)
