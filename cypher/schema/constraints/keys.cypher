// Keys for the HTTP API.
CREATE CONSTRAINT graphrec_api_key IF NOT EXISTS FOR (n:ApiKey) REQUIRE n.id IS UNIQUE;
