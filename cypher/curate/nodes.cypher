// Items as nodes, to be drawn, in the order of $ids.
UNWIND range(0, size($ids) - 1) AS place
MATCH (item:Item {id: $ids[place]})
RETURN item ORDER BY place
