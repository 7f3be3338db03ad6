// The explorer's search: whatever has the id $text, else what has it in its name.
// $user: $text as a user's id; $limit: the most of each label.
CALL () {
  MATCH (node:Item {id: $text}) RETURN node
  UNION
  MATCH (node:Outfit {id: $text}) RETURN node
  UNION
  MATCH (node:User {id: $user}) RETURN node
  UNION
  MATCH (node:Family|AttributeValue|Category) WHERE toLower(node.name) CONTAINS toLower($text)
  RETURN node ORDER BY size(node.name), node.name LIMIT $limit
  UNION
  MATCH (node:Item) WHERE toLower(node.title) CONTAINS toLower($text)
  RETURN node LIMIT $limit
}
RETURN node
