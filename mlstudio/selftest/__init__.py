"""`mlstudio --self-test`."""
