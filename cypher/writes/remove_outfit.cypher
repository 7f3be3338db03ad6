// Remove the outfit $id, and the events on it.
MATCH (outfit:Outfit {id: $id})
DETACH DELETE outfit
