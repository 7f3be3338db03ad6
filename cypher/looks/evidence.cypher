// For each look, two pieces that the shop's looks hold together, and two that were bought together.
// $looks: lists of item ids, garments first; $user: an id or null.
// Plan once.
UNWIND range(0, size($looks) - 1) AS look
CALL (look) {
  UNWIND $looks[look] AS id
  MATCH (item:Item {id: id})
  RETURN collect(item) AS pieces
}
// That one bag was worn with one belt says little, so each pair starts from a main piece.
UNWIND pieces[..2] AS first
CALL (first, pieces) {
  CALL (first) { MATCH (first)<-[:CONTAINS]-(outfit) RETURN outfit LIMIT 100 }
  MATCH (outfit)-[:CONTAINS]->(second) WHERE second IN pieces AND second <> first
  RETURN DISTINCT 'worn' AS how, second
  UNION ALL
  CALL (first) { MATCH (first)<-[one:PURCHASED]-(buyer) RETURN one, buyer LIMIT 50 }
  MATCH (buyer)-[other:PURCHASED]->(second)
  WHERE second IN pieces AND second <> first AND buyer.id <> coalesce($user, '')
    AND coalesce(one.order_id = other.order_id, date(one.at) = date(other.at))
  WITH second, count(DISTINCT buyer) AS times
  // One shopper's order is private.
  WHERE times >= 2
  RETURN 'bought' AS how, second
}
WITH look, how, first, second,
  [n IN range(0, size(pieces) - 1) WHERE pieces[n] IN [first, second]] AS places
ORDER BY places[1], places[0], first = pieces[0] DESC
RETURN look, how, head(collect([first.id, second.id])) AS pair
ORDER BY look, how DESC
