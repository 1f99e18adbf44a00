"""The serial bridge: control bars in, flight instruments out."""
