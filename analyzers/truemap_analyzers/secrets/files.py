"""Recognises files that hold nothing but secrets, by their name or their content."""

from functools import lru_cache

from truemap_analyzers.layout.file_kinds import is_program_text
from truemap_graph.lazy_patterns import lazy_pattern

_BACKUP = lazy_pattern(r"(?:~|\.(?:bak|backup|old|orig|save|copy|local|\d+))+$")
_DATA = r"(?:\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv))?"
_SECRET_NAME = lazy_pattern(
    r"\.env(?:rc|[-_. ].*)?|\.(?:git-credentials|htpasswd|my\.cnf|s3cfg|boto|dockercfg|dev\.vars)"
    r"|\.?pgpass(?:\.conf)?|[._]netrc|\.npmrc|\.pypirc|\.terraformrc|htpasswd"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*"
    r"|.*\.(?:env|pem|key|p8|ppk|ovpn|tfvars|tfstate|kubeconfig|secrets?)(?:\.json)?"
    rf"|(?:.*[._-])?(?:kubeconfig|credentials|creds|secrets){_DATA}"
    r"|(?:secrets|credentials)\.\w+\.(?:json|ya?ml|toml|properties)"
    rf"|\.?secret{_DATA}|client_secret.*\.json|.*_accesskeys\.csv"
    r"|(?:.*[._-])?(?:passwords?|passwd|pass|secret|token|api[_-]?key|secret[_-]key)(?:\.txt)?"
)
_SECRET_PLACE = lazy_pattern(
    r"/(?:\.kube/config|\.docker/config\.json|\.aws/(?:sso|cli)/.*|\.ssh/[^/.]+"
    rf"|\.?secrets/[^/.]+{_DATA})$"
)
_DOCUMENTATION = lazy_pattern(r"/docs?/.*\.txt$|/(?:readme|makefile|dockerfile|build|owners)[^/]*$")
_KEY_FILE = lazy_pattern(
    rb"\s*+(?:(?:#|Bag Attributes|Key Attributes| {4}\w).*+\n\s*+){0,20}?"
    rb"(?:-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File-|AGE-SECRET-KEY-1)"
)
_TABLE_OF_PASSWORDS = lazy_pattern(
    rb'(?i)(?:"?\w[\w ]*"?,)+"?(?:password|secret access key|api_key)"?(?:,[\w ",]*)?\n'
)
_CREDENTIALS = lazy_pattern(
    rb'"type": ?"(?:service_account|authorized_user)"|"terraform_version": ?"[^"]*",\s*"serial"'
)


@lru_cache(maxsize=4096)
def has_secret_name(path: str) -> bool:
    """Source code is never such a file, even if it is called `secrets.py`."""
    lowered = "/" + _BACKUP.sub("", path.lower())
    name = lowered.rpartition("/")[2]
    if not (_SECRET_NAME.fullmatch(name) or _SECRET_PLACE.search(lowered)):
        return False
    return not is_program_text(name) and not _DOCUMENTATION.search(lowered)


def has_secret_content(source: bytes) -> bool:
    """Whether a file is a private key, cloud credentials, Terraform's state or a CSV of logins."""
    opening = source[:2000]
    is_json = opening.lstrip().startswith(b"{")
    if is_json:
        return bool(_CREDENTIALS.search(opening[:200]))
    return bool(_KEY_FILE.match(opening) or _TABLE_OF_PASSWORDS.match(opening))
