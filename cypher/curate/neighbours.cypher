// A page of a node's links of each type and direction, the strongest or newest first.
// $key: its element id; $labels, $relationships: all that may be shown; $skip, $limit: the page.
MATCH (node) WHERE elementId(node) = $key AND any(label IN labels(node) WHERE label IN $labels)
OPTIONAL CALL (node) {
  MATCH path = (node)-[link]-(other)
  WHERE type(link) IN $relationships AND any(label IN labels(other) WHERE label IN $labels)
  WITH link, path ORDER BY link.score DESC, link.at DESC, elementId(link)
  WITH type(link) AS type, startNode(link) = node AS outward, collect(path) AS paths
  CALL (paths) { UNWIND paths AS path RETURN path SKIP $skip LIMIT $limit }
  RETURN path, size(paths) AS total
}
RETURN node, path, total
