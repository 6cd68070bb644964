"""Lets `python -m console_app` stand for the `tapdeck` command."""

from console_app.cli.main import main

main()
