// Note each product's own pairings, and remove the outfits of those that it no longer has.
// $rows: [[its item ids, partner product ids or null, the start of its outfits' ids, those to keep]].
UNWIND $rows AS row
CALL (row) {
  MATCH (item:Item) WHERE item.id IN row[0]
  SET item.paired = row[1]
}
MATCH (outfit:Outfit {source: 'pairing'}) USING INDEX outfit:Outfit(id)
WHERE outfit.id STARTS WITH row[2] AND NOT outfit.id IN row[3]
DETACH DELETE outfit
