// Schema version 1. Each constraint is also the index that finds its node or event.
CREATE CONSTRAINT graphrec_state IF NOT EXISTS FOR (n:Graphrec) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_item IF NOT EXISTS FOR (n:Item) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_user IF NOT EXISTS FOR (n:User) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_outfit IF NOT EXISTS FOR (n:Outfit) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_category IF NOT EXISTS FOR (n:Category) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT graphrec_value IF NOT EXISTS FOR (n:AttributeValue) REQUIRE (n.kind, n.name) IS UNIQUE;
CREATE CONSTRAINT graphrec_family IF NOT EXISTS FOR (n:Family) REQUIRE (n.kind, n.name) IS UNIQUE;
CREATE CONSTRAINT graphrec_viewed IF NOT EXISTS FOR ()-[e:VIEWED]-() REQUIRE e.key IS UNIQUE;
CREATE CONSTRAINT graphrec_liked IF NOT EXISTS FOR ()-[e:LIKED]-() REQUIRE e.key IS UNIQUE;
CREATE CONSTRAINT graphrec_disliked IF NOT EXISTS FOR ()-[e:DISLIKED]-() REQUIRE e.key IS UNIQUE;
CREATE CONSTRAINT graphrec_carted IF NOT EXISTS FOR ()-[e:CARTED]-() REQUIRE e.key IS UNIQUE;
CREATE CONSTRAINT graphrec_purchased IF NOT EXISTS FOR ()-[e:PURCHASED]-() REQUIRE e.key IS UNIQUE;
// Only a purchase that was recorded singly has this property.
CREATE INDEX graphrec_purchased_id IF NOT EXISTS FOR ()-[e:PURCHASED]-() ON (e.event_id);
// Rows marked `test` have labels and types of their own, so no query meets them by accident.
CREATE CONSTRAINT graphrec_test_user IF NOT EXISTS FOR (n:TestUser) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_test_outfit IF NOT EXISTS FOR (n:TestOutfit) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_test_event IF NOT EXISTS FOR ()-[e:TEST_EVENT]-() REQUIRE e.key IS UNIQUE;
// For searching by name in Bloom and the Browser.
CREATE FULLTEXT INDEX graphrec_item_title IF NOT EXISTS FOR (n:Item) ON EACH [n.title];
