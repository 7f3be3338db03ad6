// A row if graphrec has made up the id of any item, from its product's and its color.
MATCH (item:Item) WHERE item.id STARTS WITH item.product_id + ':'
RETURN item.id AS id LIMIT 1
