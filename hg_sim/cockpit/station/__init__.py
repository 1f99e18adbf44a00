"""The instructor's page. Each module builds some panels, and has the code to refresh them."""
