"""Questions asked of a model or its predictions."""
