"""Statistics: tables in, tables out. Knows nothing of treebanks, the store or the app."""
