// Write a backup's relationships. $rows: [[start's element id, type, end's element id, map of plain
// properties, typed properties]], the last as backup/read gives them.
UNWIND $rows AS row
MATCH (start) WHERE elementId(start) = row[0]
MATCH (end) WHERE elementId(end) = row[2]
CREATE (start)-[link:$(row[1])]->(end)
SET link = row[3]
WITH link, row
CALL (link, row) {
  UNWIND row[-1] AS typed
  WITH typed, [text IN typed[1] | CASE typed[2]
    WHEN 'ZONED DATETIME' THEN datetime(text) WHEN 'LOCAL DATETIME' THEN localdatetime(text)
    WHEN 'ZONED TIME' THEN time(text) WHEN 'LOCAL TIME' THEN localtime(text)
    WHEN 'DATE' THEN date(text) WHEN 'DURATION' THEN duration(text) WHEN 'POINT' THEN point(text)
  END] AS values
  SET link[typed[0]] = CASE WHEN typed[3] THEN values ELSE values[0] END
}
RETURN count(*) AS written
