"""The digest of a value that JSON can hold. Many are stored, so the way to make one must stay."""

import hashlib
import json


def json_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
