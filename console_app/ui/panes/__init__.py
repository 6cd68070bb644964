"""The three panes that show a live run, a past session and a replay alike."""
