"""Verifying a manifest's signature, and the certificate behind it."""

import base64
import os
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509 import verification

from pii.base.errors import InputError
from pii.sources.manifest import Manifest


def verify_signature(manifest: Manifest) -> None:
    signature = manifest.fields.signature
    if signature is None:
        raise _refused("it has no `signature`")
    root = os.environ.get("FREEAGENT_CA_ROOT")
    if not root:
        raise _refused("FREEAGENT_CA_ROOT does not name the root certificate to check it against")
    signer, *intermediates = _certificates(
        manifest.path.parent / signature.cert, "`signature.cert`"
    )
    _check_chain(signer, intermediates, _certificates(Path(root), "FREEAGENT_CA_ROOT"))
    names = signer.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
    if [name.value for name in names] != [manifest.fields.owner.host]:
        raise _refused("the certificate does not have `owner.host` as its one common name")
    key = signer.public_key()
    if not (isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1)):
        raise _refused("the key of `signature.cert` is not an ECDSA P-256 key")
    try:
        value = base64.b64decode(signature.value)
        key.verify(value, manifest.signed_bytes, ec.ECDSA(hashes.SHA256()))
    except (InvalidSignature, ValueError):
        raise _refused("`signature.value` does not match; it changed after it was signed") from None


def _certificates(path: Path, key: str) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(path.expanduser().read_bytes())
    except OSError as error:
        raise _refused(f"the certificate of {key} cannot be read: {error.strerror}") from None
    except ValueError:
        raise _refused(f"the file of {key} holds no PEM certificate") from None


def _check_chain(
    signer: x509.Certificate, intermediates: list[x509.Certificate], roots: list[x509.Certificate]
) -> None:
    # These are no web certificates: all that is asked of their extensions is that issuers are CAs.
    issuers = verification.ExtensionPolicy.permit_all().require_present(
        x509.BasicConstraints, verification.Criticality.AGNOSTIC, None
    )
    builder = verification.PolicyBuilder().store(verification.Store(roots))
    builder = builder.extension_policies(
        ca_policy=issuers, ee_policy=verification.ExtensionPolicy.permit_all()
    )
    try:
        builder.build_client_verifier().verify(signer, intermediates)
    except verification.VerificationError as error:
        expired = "not valid at validation time" in str(error)
        cause = "is out of date" if expired else "does not chain to FREEAGENT_CA_ROOT"
        raise _refused(f"the certificate of `signature.cert` {cause}") from None


def _refused(cause: str) -> InputError:
    return InputError(f"The manifest's signature cannot be trusted: {cause}.")
