// Every attribute value, with its family. A single page.
MATCH (value:AttributeValue) WHERE value.kind IS NOT NULL
OPTIONAL MATCH (value)-[:IN_FAMILY]->(family:Family)
WITH collect([value.kind, value.name, family.name]) AS rows
RETURN null AS last, rows, ['kind', 'name', 'family'] AS columns
