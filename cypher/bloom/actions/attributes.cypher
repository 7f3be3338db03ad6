// Show its attributes and their families
// $nodes: the element ids of the selected items.
MATCH path = (item:Item)-[:HAS_ATTRIBUTE]->()-[:IN_FAMILY*0..1]->() WHERE elementId(item) IN $nodes
RETURN path
