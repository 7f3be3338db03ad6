// Accounts, their logins, counts of attempts, and the journal.
CREATE CONSTRAINT graphrec_account IF NOT EXISTS FOR (n:Account) REQUIRE n.email IS UNIQUE;
CREATE CONSTRAINT graphrec_session IF NOT EXISTS FOR (n:Session) REQUIRE n.token_hash IS UNIQUE;
CREATE INDEX graphrec_session_until IF NOT EXISTS FOR (n:Session) ON (n.until);
CREATE CONSTRAINT graphrec_throttle IF NOT EXISTS FOR (n:Throttle) REQUIRE n.key_hash IS UNIQUE;
CREATE INDEX graphrec_throttle_until IF NOT EXISTS FOR (n:Throttle) ON (n.until);
CREATE INDEX graphrec_journal_at IF NOT EXISTS FOR (n:JournalEntry) ON (n.at);
CREATE INDEX graphrec_journal_who IF NOT EXISTS FOR (n:JournalEntry) ON (n.who);
