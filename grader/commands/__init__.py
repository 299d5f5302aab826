"""One module a subcommand of `grade`, each with a click `command`. They only wire things up."""
