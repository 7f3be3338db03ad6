// Remove the nodes with these element $ids.
UNWIND $ids AS id
MATCH (node) WHERE elementId(node) = id
DETACH DELETE node
