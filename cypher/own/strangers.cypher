// Where others' data touches graphrec's: the labels of ours that their nodes have, and the types of
// the relationships between their nodes and ours. $keys is as in own/nodes.
MATCH (theirs)
WITH theirs, [pair IN $keys WHERE pair[0] IN labels(theirs)] AS pairs
WHERE none(pair IN pairs WHERE theirs[pair[1]] IS :: STRING NOT NULL)
OPTIONAL MATCH (theirs)-[link]-(ours)
WHERE any(pair IN $keys WHERE pair[0] IN labels(ours) AND ours[pair[1]] IS :: STRING NOT NULL)
RETURN collect(DISTINCT pairs[0][0]) AS labels, collect(DISTINCT type(link)) AS types
