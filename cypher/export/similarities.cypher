// Every pair of like attribute values, once. A single page.
MATCH (a:AttributeValue)-[similar:SIMILAR_TO]-(b:AttributeValue) WHERE a.name < b.name
WITH collect([a.kind, a.name, b.name, coalesce(similar.score, 1.0), similar.source]) AS rows
RETURN null AS last, rows, ['kind', 'a', 'b', 'score', 'source'] AS columns
