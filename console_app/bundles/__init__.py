"""A bundle is one session as a zip: for a person to read, and for another Tapdeck to import."""
