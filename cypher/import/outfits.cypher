// Write outfits that are new or were cleared.
// $rows: [[id, digest, item ids, creator or null, created_at in epoch ms or null, split or null,
// source]].
UNWIND $rows AS row
CALL (row) {
  WITH row WHERE coalesce(row[5], '') <> 'test'
  MERGE (outfit:Outfit {id: row[0]})
  WITH outfit
  OPTIONAL MATCH (creator:User {id: row[3]})
  RETURN outfit, creator,
    CASE WHEN outfit.hidden OR outfit.private THEN 'HOLDS' ELSE 'CONTAINS' END AS contains,
    'CREATED' AS created
  UNION ALL
  WITH row WHERE row[5] = 'test'
  MERGE (outfit:TestOutfit {id: row[0]})
  WITH outfit
  OPTIONAL MATCH (creator:TestUser {id: row[3]})
  RETURN outfit, creator, 'TEST_CONTAINS' AS contains, 'TEST_CREATED' AS created
}
SET outfit.digest = row[1], outfit.source = row[6], outfit.split = row[5],
    outfit.created_at = CASE WHEN row[4] IS NOT NULL THEN datetime({epochMillis: row[4]}) END
WITH outfit, creator, contains, created, row
CALL (outfit, creator, created) {
  WITH creator WHERE creator IS NOT NULL
  CREATE (creator)-[:$(created)]->(outfit)
}
UNWIND row[2] AS id
MATCH (item:Item {id: id})
CREATE (outfit)-[:$(contains)]->(item)
