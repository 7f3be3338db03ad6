// The nodes that those with these element $ids make no sense without.
UNWIND $ids AS id
MATCH (node)<-[:OWNS|HAS_VARIANT]-(owner) WHERE elementId(node) = id
RETURN collect(DISTINCT elementId(owner)) AS ids
