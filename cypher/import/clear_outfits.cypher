// Take outfits apart before their changed rows are written. Events on them are kept, and so
// is being hidden or private.
// $keys: outfit ids.
UNWIND $keys AS key
CALL (key) {
  MATCH (outfit:Outfit {id: key}) RETURN outfit
  UNION ALL
  MATCH (outfit:TestOutfit {id: key}) RETURN outfit
}
CALL (outfit) {
  MATCH (outfit)-[part:CONTAINS|HOLDS|CREATED|TEST_CONTAINS|TEST_CREATED]-()
  DELETE part
}
SET outfit = outfit {.id, .hidden, .private}
WITH outfit WHERE keys(outfit) = ['id'] AND NOT EXISTS { (outfit)--() }
DELETE outfit
