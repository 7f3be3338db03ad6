// what goes with $item
// The live model's best partners for an item, named by its title or id.
MATCH path = (item:Item)-[:GOES_WITH]->(:Item)
WHERE item.id = $item OR toLower(item.title) = toLower($item)
RETURN path LIMIT 200
