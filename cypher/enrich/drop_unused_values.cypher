// Remove the values that no item has, unless a person linked them by hand.
MATCH (value:AttributeValue)
WHERE value.kind IS NOT NULL AND NOT EXISTS { (value)<-[:HAS_ATTRIBUTE]-() }
  AND NOT EXISTS { (value)-[:SIMILAR_TO {source: 'manual'}]-() }
DETACH DELETE value
