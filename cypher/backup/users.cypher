// The id of every user, held out or not.
MATCH (user:User|TestUser) WHERE user.id IS :: STRING NOT NULL
RETURN collect(DISTINCT user.id) AS ids
