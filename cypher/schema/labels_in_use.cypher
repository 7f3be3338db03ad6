// Which of graphrec's $labels and event types a database that graphrec has not prepared already
// uses. graphrec would read such data as its own, and bind it by its constraints.
// db.labels() would not do: it also lists a label that has a constraint and no node.
CALL () {
  MATCH (node)
  UNWIND labels(node) AS label
  WITH label WHERE label IN $labels
  RETURN DISTINCT label
  UNION ALL
  MATCH ()-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED|TEST_EVENT]->()
  RETURN DISTINCT type(event) AS label
}
WITH label WHERE NOT EXISTS { MATCH (:Graphrec) }
RETURN label ORDER BY label
