// Whether any event is stored, test rows included.
MATCH ()-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED|TEST_EVENT]->()
RETURN count(event) > 0 AS found
