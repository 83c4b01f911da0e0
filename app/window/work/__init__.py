"""Long work of the engine, done in a child process: Python in a thread would stall the window."""
