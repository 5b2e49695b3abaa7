"""The DuckDB store: schema, writes and named queries. The only place with SQL."""
