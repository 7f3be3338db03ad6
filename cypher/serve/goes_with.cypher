// Store the live model's pairings. $rows: [[item id, other id, score]]; $model: its version.
UNWIND $rows AS row
MATCH (item:Item {id: row[0]}), (other:Item {id: row[1]})
MERGE (item)-[pairing:GOES_WITH]->(other)
SET pairing.score = row[2], pairing.model = $model, pairing.run = $run
