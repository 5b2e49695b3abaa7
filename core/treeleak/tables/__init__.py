"""Reading tables as people save them, and exporting ours."""
