import base64
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pii.base.errors import InputError
from pii.sources.manifest import load_manifest
from tests.support.jobs import sanitize, write_files
from tests.support.manifests import manifest_fields, write_manifest


class Holder:
    def __init__(self, name, issuer=None, is_ca=False, days=1):
        self.key = ec.generate_private_key(ec.SECP256R1())
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        self.key_pem = self.key.private_bytes(*form, serialization.NoEncryption())
        self.name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        issuer, now = issuer or self, datetime.now(UTC)
        dates = now - timedelta(days=9), now + timedelta(days=days)
        builder = x509.CertificateBuilder(issuer.name, self.name, self.key.public_key(), 7, *dates)
        builder = builder.add_extension(x509.BasicConstraints(is_ca, None), critical=True)
        self.pem = builder.sign(issuer.key, hashes.SHA256()).public_bytes(
            serialization.Encoding.PEM
        )


@pytest.fixture
def root_ca(tmp_path, monkeypatch):
    authority = Holder("Invented root", is_ca=True)
    write_files(tmp_path, {"root.pem": authority.pem, "in/a.txt": "ines@example.org"})
    monkeypatch.setenv("FREEAGENT_CA_ROOT", str(tmp_path / "root.pem"))
    return authority


def run_signed(folder, signer, chain=b"", **changed_after_signing):
    fields = manifest_fields(folder / "in")
    signed = load_manifest(write_manifest(folder, fields)).signed_bytes
    value = base64.b64encode(signer.key.sign(signed, ec.ECDSA(hashes.SHA256()))).decode()
    (folder / "host.pem").write_bytes(signer.pem + chain)
    fields["signature"] = {"alg": "ecdsa-p256-sha256", "cert": "host.pem", "value": value}
    manifest = write_manifest(folder, fields | changed_after_signing)
    return sanitize(manifest, folder / "out", extract=True, require_signed=True)


def test_a_signature_that_chains_to_the_root_passes(tmp_path, root_ca):
    assert run_signed(tmp_path, Holder("laptop-1", root_ca)).text("a.txt") == "[PII_EMAIL_1]"
    middle = Holder("Invented branch", root_ca, is_ca=True)
    assert run_signed(tmp_path, Holder("laptop-1", middle), middle.pem).totals.exit_code == 0


@pytest.mark.parametrize(
    ("signer", "changes", "cause"),
    [
        (lambda root: Holder("laptop-1", root), {"sweep": "daily"}, "changed after it was signed"),
        (lambda root: Holder("laptop-2", root), {}, "owner.host"),
        (lambda root: Holder("laptop-1", root, days=-1), {}, "out of date"),
        (lambda root: Holder("laptop-1"), {}, "does not chain"),
        (
            lambda root: Holder("laptop-1", Holder("Invented root", is_ca=True)),
            {},
            "does not chain",
        ),
    ],
)
def test_an_untrustworthy_signature_is_refused(tmp_path, root_ca, signer, changes, cause):
    with pytest.raises(InputError, match=cause):
        run_signed(tmp_path, signer(root_ca), **changes)
    assert not (tmp_path / "out").exists()


def test_another_host_cannot_act_as_an_authority(tmp_path, root_ca):
    host = Holder("laptop-2", root_ca)
    with pytest.raises(InputError, match="does not chain"):
        run_signed(tmp_path, Holder("laptop-1", host), host.pem)


def plain(folder, issuer):
    """A holder of a version 1 certificate, which only openssl still makes."""
    holder = Holder("laptop-1")
    write_files(folder, {"ca.pem": issuer.pem, "ca.key": issuer.key_pem, "own.key": holder.key_pem})
    commands = (
        "req -new -key own.key -subj /CN=laptop-1 -out own.csr",
        "x509 -req -in own.csr -CA ca.pem -CAkey ca.key -set_serial 8 -days 1",
    )
    for command in commands:
        made = subprocess.run(["openssl", *command.split()], cwd=folder, capture_output=True)
    holder.pem = made.stdout
    return holder


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_certificate_without_extensions_is_held_to_the_same_chain(tmp_path, root_ca):
    middle = Holder("Invented branch", root_ca, is_ca=True)
    for issuer in (root_ca, middle):
        assert run_signed(tmp_path, plain(tmp_path, issuer), middle.pem).totals.exit_code == 0
    for issuer in (Holder("laptop-2", root_ca), Holder("Invented root", is_ca=True)):
        with pytest.raises(InputError, match="does not chain"):
            run_signed(tmp_path, plain(tmp_path, issuer), issuer.pem)


def test_no_signature_or_no_root_is_refused(tmp_path, root_ca, monkeypatch):
    unsigned = write_manifest(tmp_path, manifest_fields(tmp_path / "in"))
    with pytest.raises(InputError, match="no `signature`"):
        sanitize(unsigned, tmp_path / "out", extract=True, require_signed=True)
    monkeypatch.delenv("FREEAGENT_CA_ROOT")
    with pytest.raises(InputError, match="FREEAGENT_CA_ROOT"):
        run_signed(tmp_path, Holder("laptop-1", root_ca))
