"""Every table and numeric claim of both papers, beside what the store gives."""
