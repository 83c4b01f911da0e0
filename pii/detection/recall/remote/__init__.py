"""What the backends outside this process share: addresses, keys and HTTP."""
