// Note the time of the newest event, which is the "now" of reasons/popular_now.
CALL () {
  MATCH (:User)-[event:VIEWED|LIKED|CARTED|PURCHASED]->() WHERE event.at <= datetime()
  RETURN max(event.at) AS newest
}
MATCH (state:Graphrec {id: 'state'})
SET state.newest_event = newest
