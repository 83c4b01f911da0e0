"""Verifying a manifest's signature, and the certificate behind it."""

import base64
import os
from datetime import UTC, datetime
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
    verifier = builder.build_client_verifier()
    if not signer.not_valid_before_utc <= datetime.now(UTC) <= signer.not_valid_after_utc:
        raise _refused("the certificate of `signature.cert` is out of date")
    # `openssl x509 -req` makes version 1 certificates, which the verifier refuses outright.
    is_plain = signer.version is x509.Version.v1
    starts = [one for one in (*roots, *intermediates) if _issued(signer, one)] if is_plain else []
    cause = "does not chain to FREEAGENT_CA_ROOT"
    for start in starts if is_plain else [signer]:
        try:
            chain = verifier.verify(start, intermediates).chain
        except verification.VerificationError as error:
            if "not valid at validation time" in str(error):
                cause = "has an issuer that is out of date"
        else:
            if not is_plain or all(_may_issue(one, below) for below, one in enumerate(chain)):
                return
    raise _refused(f"the certificate of `signature.cert` {cause}")


def _issued(certificate: x509.Certificate, issuer: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (InvalidSignature, ValueError, TypeError):
        return False
    return True


def _may_issue(issuer: x509.Certificate, authorities_below: int) -> bool:
    values = [extension.value for extension in issuer.extensions]
    if any(isinstance(value, x509.KeyUsage) and not value.key_cert_sign for value in values):
        return False
    return any(
        value.ca and (value.path_length is None or authorities_below <= value.path_length)
        for value in values
        if isinstance(value, x509.BasicConstraints)
    )


def _refused(cause: str) -> InputError:
    return InputError(f"The manifest's signature cannot be trusted: {cause}.")
