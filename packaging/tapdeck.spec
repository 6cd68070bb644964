"""PyInstaller's way in to recipe.py, which ruff and mypy can read."""

import sys

sys.path.append(SPECPATH)

from recipe import freeze

freeze()
