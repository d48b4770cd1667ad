"""A module a command: its docstring is the help, `configure` adds options, `main` runs it."""
