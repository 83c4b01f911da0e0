import pytest

from pii.base.segments import Segment
from pii.detection.rules import exempt_spans, find, opaque_blobs
from tests.support.rule_examples import filled

CODE = """\
import os.path, java.io
from email.policy import default

@dataclass
class Login:
    password: str = field(repr=False)
    token: Optional[str] = None

    def send(self, api_key=API_KEY):
        password = getpass.getpass("Password: ")
        self.secret = secret
        logger.info("Password for %s: " % self.user.name)
        return post(self.host, token=token, key=row.id, user=request.user)

const { password } = req.body; if (!user.email) throw new Error("Invalid password");
docker run -p 8080:80 -e TOKEN=$TOKEN app:1.2.3 && ./build.sh > /dev/null
2024-03-17T10:30:45.123+01:00 pid=48211 took 1767225600124 ns, build 10.0.19045.3803
3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34 CVE-2021-44228 T1059.001 http://localhost:8080/ ::1
"""


def test_code_stays():
    assert [CODE[f.start : f.end] for f in find([Segment(CODE)])] == []


@pytest.mark.parametrize(
    "blob", ["{{alnum:40}}", "{{alnum:30}}+{{alnum:9}}/{{alnum:30}}==", "{{hex:64}}"]
)
def test_an_opaque_blob_is_found(blob):
    blob = filled(blob)
    assert opaque_blobs(f"got {blob}.") == [(4, 4 + len(blob))]


@pytest.mark.parametrize(
    "text",
    [
        "{{alnum:39}}",
        "HEAD is now at {{hex:40}}",
        "image@sha256:{{hex:64}}",
        '"integrity": "sha512-{{alnum:86}}=="',
        "{{hex:64}}  release.tar.gz",
        "/usr/lib/python3/dist-packages/setuptools/command/install_lib",
        "AbstractSingletonProxyFactoryBeanConfigurationLoader",
        "test_that_a_very_long_name_of_a_test_is_not_a_blob_2",
        "runs/3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34/output",
        "-" * 80,
        "a" * 500,
    ],
)
def test_digests_paths_and_names_are_no_blobs(text):
    assert opaque_blobs(filled(text)) == []


@pytest.mark.parametrize(
    "value",
    [
        *("CVE-2021-44228", "CWE-502", "T1059.001", "3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34"),
        *("v2.4", "1.26.4", "10.0.19045.3803", "2024-03-17T10:30:45Z", "3f2a9c1", "127.0.0.1"),
    ],
)
def test_technical_values_are_exempt(value):
    assert exempt_spans(f"see {value}.") == [(4, 4 + len(value))]


@pytest.mark.parametrize(
    "value", ["198.51.100.7", "17.03.1985", "202.555.0119", "06.39.98.25.61", "5369043", "Deedee"]
)
def test_personal_values_are_not_exempt(value):
    assert exempt_spans(f"see {value}.") == []
