// Show its looks
// $nodes: the element ids of the selected items.
MATCH path = (item:Item)<-[:CONTAINS]-(:Outfit)-[:CONTAINS]->(:Item) WHERE elementId(item) IN $nodes
RETURN path LIMIT 200
