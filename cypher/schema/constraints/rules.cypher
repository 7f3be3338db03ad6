// Merchandisers' rules.
CREATE CONSTRAINT graphrec_rule IF NOT EXISTS FOR (n:Rule) REQUIRE n.id IS UNIQUE;
