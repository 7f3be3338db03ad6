// The element ids of graphrec's nodes. $keys: [[label, the property that is text in each of ours]].
MATCH (node)
WITH node, labels(node) AS labels
WHERE any(pair IN $keys WHERE pair[0] IN labels AND node[pair[1]] IS :: STRING NOT NULL)
RETURN collect(elementId(node)) AS ids
