"""The four ways in which rows and columns hold items. Each turns a batch into `Entries`."""
