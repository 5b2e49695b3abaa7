"""Charts: tables in, Altair out, in one theme."""
