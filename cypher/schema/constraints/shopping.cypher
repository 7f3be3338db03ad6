// Comments. A cart's lines are found from their user.
CREATE CONSTRAINT graphrec_comment IF NOT EXISTS FOR (n:Comment) REQUIRE n.id IS UNIQUE;
CREATE INDEX graphrec_comment_item IF NOT EXISTS FOR (n:Comment) ON (n.item);
