"""The `memoryreview` command. It loads only the module of the command that was asked for, so help is instant."""

import os
import sys
import tempfile
from importlib import import_module
from typing import NoReturn

import click

from memoryreview.errors import Refusal

COMMANDS = {
    "serve": ("serving", "Run the web app and its worker."),
    "import": ("files", "Bring in memory folders, transcripts or zips."),
    "export": ("files", "Write a store's files to a folder."),
    "sync": ("syncing", "Link a folder or a hosted store, and bring both sides into step."),
    "sessions": ("files", "List a store's sessions."),
    "dream": ("dreaming", "Run a dream to its end."),
    "compare": ("comparing", "Split a wholesale rewrite into proposals."),
    "proposals": ("reviewing", "List proposals."),
    "accept": ("reviewing", "Accept proposals. Nothing changes until apply."),
    "reject": ("reviewing", "Reject proposals."),
    "apply": ("reviewing", "Preview what was accepted, then commit it."),
    "questions": ("questions", "Keep questions, and score whether memory helps to answer them."),
    "revert": ("reviewing", "Take one applied proposal back out, keeping later edits."),
    "evaluate": ("evaluating", "Score an engine on files of dream cases."),
    "verify": ("auditing", "Check the audit chains, and all content against them."),
    "checkpoint": ("auditing", "Print the chains' heads, to check against later."),
    "audit": ("auditing", "Export an audit log as CSV or JSON Lines."),
    "verify-export": ("exports", "Check an exported audit log, with no database."),
    "redact": ("redacting", "Erase a piece of text everywhere, or one version."),
    "backup": ("keeping", "Copy the whole installation to one file."),
    "restore": ("keeping", "Fill an empty installation from a backup, and verify it."),
    "user": ("admin", "Add, invite and deactivate people, and reset their sign-in."),
    "key": ("admin", "Add and revoke agents' keys."),
    "worker": ("working", "Run a worker by itself."),
    "beat": ("working", "Keep the schedules for Celery workers."),
}
_DJANGO_COMMANDS = {"check", "dbshell", "makemigrations", "migrate", "shell", "showmigrations"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        import django

        if cmd_name == "evaluate":
            scratch = ctx.with_resource(tempfile.TemporaryDirectory(prefix="memoryreview-", ignore_cleanup_errors=True))
            os.environ.update(MEMORYREVIEW_HOME=scratch, DATABASE_URL="", REDIS_URL="")
        if cmd_name != "verify-export":
            django.setup()
        module, summary = COMMANDS[cmd_name]
        commands = vars(import_module(f"memoryreview.cli.{module}")).values()
        command = next(item for item in commands if isinstance(item, click.Command) and item.name == cmd_name)
        command.help = f"{summary}\n\n{command.help or ''}"
        return command


@click.group(cls=_Commands)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object. Also taken after the command.")
@click.version_option(package_name="memoryreview")
def cli(as_json: bool) -> None:
    """Code review for agent memory."""


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "memoryreview.settings"
    try:
        if _DJANGO_COMMANDS.intersection(sys.argv[1:2]):
            return import_module("django.core.management").execute_from_command_line()  # type: ignore[no-any-return]
        sys.exit(cli(sys.argv[1:] or ["--help"], prog_name="memoryreview", standalone_mode=False))
    except click.Abort:
        _fail("Stopped.")
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (Refusal, OSError, UnicodeError) as error:
        _fail(str(error))
    except Exception as error:
        from django.core.exceptions import ImproperlyConfigured
        from django.db import DatabaseError

        if not isinstance(error, DatabaseError | ImproperlyConfigured):
            raise
        _fail(f"The database cannot be used: {error}")


def _fail(message: str, code: int = 1) -> NoReturn:
    click.echo(f"memoryreview: {' '.join(message.split())}", err=True)
    sys.exit(code)
