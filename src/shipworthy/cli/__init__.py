"""The command line: parse a request, call the analysers, pick a reporter."""
