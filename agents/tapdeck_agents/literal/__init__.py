"""The literal agent, which follows spelled-out steps with no model."""
