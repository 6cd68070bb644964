"""The session, and the drivers, reviewers and checks around it."""
