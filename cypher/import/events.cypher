// Write events that are new or were cleared. $rows: [[key, digest, relationship type, user id,
// item id, outfit id, time in epoch ms, order id, visit id, rating, split, event name, and the
// caller's key if it was recorded singly]]. A user who has just been erased gets none.
UNWIND $rows AS row
WITH row, coalesce(row[10] = 'test', false) AS held_out
OPTIONAL MATCH (user:User {id: CASE WHEN NOT held_out THEN row[3] END})
OPTIONAL MATCH (test_user:TestUser {id: CASE WHEN held_out THEN row[3] END})
OPTIONAL MATCH (item:Item {id: row[4]})
OPTIONAL MATCH (outfit:Outfit {id: row[5]})
WITH row, held_out, coalesce(user, test_user) AS who, coalesce(item, outfit) AS what
WHERE who IS NOT NULL AND what IS NOT NULL
CREATE (who)-[:$(row[2]) {
  key: row[0], digest: row[1], order_id: row[7], visit_id: row[8], rating: row[9], split: row[10],
  at: CASE WHEN row[6] IS NOT NULL THEN datetime({epochMillis: row[6]}) END,
  event: CASE WHEN held_out THEN row[11] END, event_id: row[12]
}]->(what)
