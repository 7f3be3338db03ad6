// The $nodes, and the relationships that leave the $starts; both are lists of element ids.
// A row is [element id, labels, properties] or [start, type, end, properties]. A property is
// [key, value], or [key, values, their type, whether it is a list] for times and points.
// Times are made text here, since Python's types would round them or change their zone.
CALL () {
  UNWIND $nodes AS id
  MATCH (node) WHERE elementId(node) = id
  RETURN properties(node) AS map, [id, labels(node)] AS head
  UNION ALL
  UNWIND $starts AS id
  MATCH (node)-[link]->(other) WHERE elementId(node) = id
  RETURN properties(link) AS map, [id, type(link), elementId(other)] AS head
}
RETURN collect(head + [[key IN keys(map) | CASE
  WHEN map[key] IS :: STRING | BOOLEAN | INTEGER | FLOAT
    OR map[key] IS :: LIST<STRING> | LIST<BOOLEAN> | LIST<INTEGER> | LIST<FLOAT>
  THEN [key, map[key]]
  ELSE [
    key,
    [value IN [] + map[key] | CASE WHEN value IS :: POINT THEN value ELSE toString(value) END],
    replace(valueType(([] + map[key])[0]), ' NOT NULL', ''),
    map[key] IS :: LIST<ANY>
  ]
END]]) AS rows
