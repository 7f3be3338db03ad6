// Take outfits apart before their changed rows are written. Events on them are kept.
// $keys: outfit ids.
UNWIND $keys AS key
CALL (key) {
  MATCH (outfit:Outfit {id: key}) RETURN outfit
  UNION ALL
  MATCH (outfit:TestOutfit {id: key}) RETURN outfit
}
CALL (outfit) {
  MATCH (outfit)-[part:CONTAINS|CREATED|TEST_CONTAINS|TEST_CREATED]-()
  DELETE part
}
SET outfit = {id: key}
WITH outfit WHERE NOT EXISTS { (outfit)--() }
DELETE outfit
