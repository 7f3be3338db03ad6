// Whether the pairings are missing, or any is of another version than $model.
RETURN NOT EXISTS { ()-[:GOES_WITH]->() }
  OR EXISTS { ()-[pairing:GOES_WITH]->() WHERE pairing.model <> $model } AS stale
