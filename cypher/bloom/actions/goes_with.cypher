// Show what goes with it
// $nodes: the element ids of the selected items.
MATCH path = (item:Item)-[:GOES_WITH]->(:Item) WHERE elementId(item) IN $nodes
RETURN path
