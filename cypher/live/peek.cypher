// Whether the change feed has news, without its lock. $mark: a property of the state node.
RETURN EXISTS { (:GraphrecChange) } AS pending,
  coalesce(COLLECT { MATCH (feed:GraphrecFeed {id: 'feed'}) RETURN feed.head }[0], 0) AS head,
  COLLECT { MATCH (state:Graphrec {id: 'state'}) RETURN state[toString($mark)] }[0] AS mark
