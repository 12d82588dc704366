"""Rules that the test Galaxy imports to choose where a job runs."""
