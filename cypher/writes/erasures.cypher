// When each erased user was erased, in epoch ms, by the digest of their id.
MATCH (erasure:GraphrecErasure)
RETURN collect([erasure.digest, erasure.at.epochMillis]) AS rows
