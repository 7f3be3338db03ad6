// Remove the purchases that an order no longer has.
// $rows: [[order id, the start of its events' keys, how many pieces it has now]].
UNWIND $rows AS row
MATCH ()-[event:PURCHASED]->() USING INDEX event:PURCHASED(key)
WHERE event.key STARTS WITH row[1] AND event.order_id = row[0]
  AND toInteger(substring(event.key, size(row[1]))) > row[2]
DELETE event
RETURN count(*) AS removed
