"""CoNLL-U to columns and back; finding and downloading treebanks."""
