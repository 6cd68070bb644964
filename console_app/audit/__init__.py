"""Accounts for runs afterwards: the export of their events, and reports over many of them."""
