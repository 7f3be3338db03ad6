// Write a backup's nodes. $rows: [[number, labels, map of plain properties, typed properties]],
// the last as backup/read gives them.
UNWIND $rows AS row
CREATE (node:$(row[1]))
SET node = row[2]
WITH node, row
CALL (node, row) {
  UNWIND row[-1] AS typed
  WITH typed, [text IN typed[1] | CASE typed[2]
    WHEN 'ZONED DATETIME' THEN datetime(text) WHEN 'LOCAL DATETIME' THEN localdatetime(text)
    WHEN 'ZONED TIME' THEN time(text) WHEN 'LOCAL TIME' THEN localtime(text)
    WHEN 'DATE' THEN date(text) WHEN 'DURATION' THEN duration(text) WHEN 'POINT' THEN point(text)
  END] AS values
  SET node[typed[0]] = CASE WHEN typed[3] THEN values ELSE values[0] END
}
RETURN collect([row[0], elementId(node)]) AS ids
