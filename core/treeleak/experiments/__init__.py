"""Designs that plan jobs, and the runner that executes any plan."""
