// Add to the change feed, as part of a write. It takes no lock that another writer wants.
// $users, $items: ids. $rules, $outfits: whether any of those changed.
// Plan once.
CREATE (:GraphrecChange {users: $users, items: $items, rules: $rules, outfits: $outfits})
