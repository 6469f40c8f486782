from django.db import connection

from memoryreview.errors import Invalid


def require_utf8() -> None:
    """PostgreSQL in another encoding works until the first text that does not fit, or counts its bytes as letters."""
    if connection.vendor == "postgresql":
        connection.ensure_connection()
        if (encoding := connection.connection.info.parameter_status("server_encoding")) != "UTF8":
            raise Invalid(
                f"The database in DATABASE_URL is in {encoding}, and must be in UTF8. "
                "Make one with: createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0 NAME"
            )
