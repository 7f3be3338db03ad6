// The erasures later than $since, in epoch ms: restoring an older backup must not undo them.
MATCH (erasure:GraphrecErasure) WHERE erasure.at.epochMillis > $since
RETURN elementId(erasure) AS id, erasure.digest AS digest
