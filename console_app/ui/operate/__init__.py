"""The Operate view: the live phone and the run that is going on."""
