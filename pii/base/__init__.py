"""The words that every stage shares: segments, findings, tokens, the policy, errors."""
