"""This package loads a job's state, gives out its tokens, and works out what is out of date."""
