// How many shoppers chose each item in the two weeks up to the shop's newest event. Each counts
// half as much for every three days since. One shopper's choices are private, and no trend.
MATCH (state:Graphrec {id: 'state'})
WITH state.newest_event.epochSeconds AS now
MATCH (shopper)-[event:PURCHASED|LIKED|CARTED]->(item:Item)
WITH item, shopper, (now - event.at.epochSeconds) / 86400.0 AS days
WHERE days <= 14 AND event.at <= datetime()
WITH item, shopper, min(days) AS days
WITH item, count(*) AS shoppers, sum(0.5 ^ (CASE WHEN days > 0 THEN days ELSE 0 END / 3.0)) AS weight
WHERE shoppers >= 2
RETURN collect(item.id) AS items, collect(weight) AS weights
