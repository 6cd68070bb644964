"""Running a logged session again, with no model."""
