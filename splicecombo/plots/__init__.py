"""Drawing, apart from computing."""
