// Set the $marks `hidden` and `private` of the outfit $id, each true or null. While it has either,
// its pieces hang on HOLDS, not CONTAINS, so no list, reason or model can meet it by accident.
MATCH (outfit:Outfit {id: $id})
SET outfit += $marks
WITH outfit, CASE WHEN outfit.hidden OR outfit.private THEN 'HOLDS' ELSE 'CONTAINS' END AS wanted
MATCH (outfit)-[part:CONTAINS|HOLDS]->(item) WHERE type(part) <> wanted
DELETE part
CREATE (outfit)-[:$(wanted)]->(item)
