"""The ways of writing a call. Each dialect gives the reader those that its models use."""
