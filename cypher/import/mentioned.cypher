// Make the users and outfits that rows refer to. $users, $test_users, $outfits: ids.
FOREACH (id IN $users | MERGE (:User {id: id}))
FOREACH (id IN $test_users | MERGE (:TestUser {id: id}))
FOREACH (id IN $outfits | MERGE (:Outfit {id: id}))
