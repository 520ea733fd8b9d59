"""How one value is tried: by a command, a function, a child process or an executor."""
