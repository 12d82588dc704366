def by_user(user, tool):
    """Send the jobs of the user named pulsar to Pulsar, except for uploads."""
    if user.username == "pulsar" and tool.old_id.startswith("splicecombo_"):
        return "pulsar"
    # One tool goes without a shared numba cache, as on a server left at its defaults.
    return "uncached" if tool.old_id == "splicecombo_plot" else "cached"
