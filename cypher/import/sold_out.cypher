// The items that a call has said to be sold out as a whole.
MATCH (item:Item) WHERE item.sold_out
RETURN collect(item.id) AS ids
