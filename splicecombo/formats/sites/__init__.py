"""Predicted sites."""
