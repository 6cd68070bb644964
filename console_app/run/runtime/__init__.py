"""Watches a model's run: notices when it goes wrong, helps it recover, and checks its claim of done."""
