// The items of one of a user's orders, once for each piece. $user; $order.
MATCH (:User {id: $user})-[purchase:PURCHASED]->(item:Item) WHERE purchase.order_id = $order
RETURN item.id AS item ORDER BY purchase.key
