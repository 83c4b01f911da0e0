"""The command line: one module for each group of commands. Each imports the engine on use."""
