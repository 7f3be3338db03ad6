// Add a comment, unless the user has said just this of the item. $id; $user; $item; $text.
MATCH (user:User {id: $user}), (item:Item {id: $item})
MERGE (user)-[:OWNS]->(comment:Comment {item: item.id, text: $text})
ON CREATE SET comment.id = $id, comment.at = datetime.realtime(), comment.hidden = false
RETURN comment.id AS id
