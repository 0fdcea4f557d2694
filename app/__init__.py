"""The commands, the report and the web page."""
