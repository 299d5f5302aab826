"""One module a format, named as `--format` names it, each with `write(results, stream)`."""
