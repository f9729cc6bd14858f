"""Reports, scripts and tables that leave the studio."""
