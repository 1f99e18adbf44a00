"""The instructor's page. Each panel builds itself, and returns what brings it up to date."""
