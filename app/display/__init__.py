"""Results laid out for people: in a terminal, in a report and on the web page."""
