// One row if the user whose id has this $digest was once erased.
MATCH (erasure:GraphrecErasure {digest: $digest})
RETURN erasure.at AS at
