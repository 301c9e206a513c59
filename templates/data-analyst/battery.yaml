format: 1
name: data-analyst
version: 1.2.0
summary: A read-only SQL analyst that states its assumptions
description: >-
  Brings the data-scientist agent, which turns a question about users, revenue or retention into checked SQL, and reports
  the number with its definition and its limits. It needs no particular database. The guard holds it to reading, through
  psql, the app's db:query script or sqlite3. It refuses mysql and duckdb, which it cannot hold to reading: for those the
  agent writes the queries and you run them.
category: agents
order: 36
requires: [guard]
minimum: {guard: 1.1.0}
uses: [postgres]
shared: [docs/onboard.md]
