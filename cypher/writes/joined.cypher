// The ids of the visitors who were joined to these $users.
MATCH (user:User) WHERE user.id IN $users
UNWIND user.joined AS id
RETURN collect(DISTINCT id) AS ids
