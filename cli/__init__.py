"""The `gymport` command: one module for each subcommand."""
