"""A field for JSON that may be very long. Migrations name it, so it must not move."""

import json
from typing import Any

from django.db import models


class LongJSONField(models.Field):
    """JSON that grows with a user's file. It is stored as text, so queries cannot look inside it.

    PostgreSQL caps a `JSONField` at 256 MB, and text only at 1 GB, as SQLite does.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        if value is None:
            return None
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Any:
        return None if value is None else json.loads(value)
