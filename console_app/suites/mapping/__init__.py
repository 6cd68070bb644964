"""Makes screen graphs from sessions and screenshots."""
