"""The text layouts of ready-cut windows."""
