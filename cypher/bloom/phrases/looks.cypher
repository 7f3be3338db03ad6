// looks with $item
// The outfits that hold an item, with their other pieces.
MATCH path = (item:Item)<-[:CONTAINS]-(:Outfit)-[:CONTAINS]->(:Item)
WHERE item.id = $item OR toLower(item.title) = toLower($item)
RETURN path LIMIT 200
