"""Who may do what: accounts, logins, API keys, and the journal of what they did."""
