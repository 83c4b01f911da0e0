"""Each job can have a policy file of its own, which keeps its names out of shared policies."""

from pathlib import Path

from pii.base.digests import fingerprint
from pii.base.paths import config_dir
from pii.base.policy import Policy, load_policy


def own_policy_path(source: str | Path, out: str | Path) -> Path:
    """A job has one before its first run, and so before it has an id."""
    paths = (bytes(Path(path).resolve()) for path in (source, out))
    return config_dir() / "policies" / f"policy-{fingerprint(*paths)[:12]}.toml"


def with_own_terms(policy: Policy, own: Path) -> Policy:
    """Naming the shared file again must not uncover the names that were added for this job."""
    return policy.joined(load_policy(own)) if own.exists() else policy
