"""The `chartspeak` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

import asyncio
import gc
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from chartspeak.core.errors import Refused
from chartspeak.settings import load_settings
from chartspeak.store.base import StoreUnavailable

app = typer.Typer(
    help="A trading chart that you talk to.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Host = Annotated[str | None, Option(help="The address to listen on. Default: 127.0.0.1.")]
Port = Annotated[int | None, Option(help="Default: 8000.")]
Home = Annotated[Path | None, Option(help="The folder for the SQLite file, caches and speech models.")]
Data = Annotated[
    str | None, Option(help="auto (the default), live, alpaca, yahoo, demo, or a folder of price files.")
]
Model = Annotated[str | None, Option(help="provider:name. Default: from the key that is set.")]
ModelUrl = Annotated[str | None, Option(help="The provider's base URL.")]
Packs = Annotated[
    list[str] | None, Option("--tools", help="A Python file or module of more tools. May repeat.")
]
SpeechModel = Annotated[str | None, Option(help="A Whisper model on Hugging Face, or a CTranslate2 folder.")]
Url = Annotated[str | None, Option(help="The running server. Default: the host and port that are set.")]
SessionName = Annotated[str, Option(help="The session to act on. The page opens main.")]


class Format(StrEnum):
    openai = "openai"
    responses = "responses"
    anthropic = "anthropic"


def main() -> None:
    gc.set_threshold(20_000)  # At the usual 700, collecting takes a fifth of the time to start.
    try:
        app()
    except (Refused, StoreUnavailable, OSError) as error:
        sys.exit(f"chartspeak: {error}")


@app.command()
def serve(
    host: Host = None,
    port: Port = None,
    home: Home = None,
    data: Data = None,
    model: Model = None,
    model_url: ModelUrl = None,
    grammar: Annotated[
        bool | None, Option(help="Off sends every sentence to the model. Default: on.")
    ] = None,
    tools: Packs = None,
    speech: Annotated[str | None, Option(help="Who transcribes: auto, local, openai or browser.")] = None,
    speech_model: SpeechModel = None,
    workers: Annotated[
        int | None, Option(help="How many processes to run. More than one needs Redis.")
    ] = None,
    allow_remote: Annotated[
        bool | None, Option(help="Listen beyond loopback although no token is set.")
    ] = None,
    require_redis: Annotated[bool | None, Option(help="Refuse to fall back on SQLite.")] = None,
    model_calls_per_minute: Annotated[int | None, Option(help="Default: 600.")] = None,
    model_calls_per_day: Annotated[int | None, Option(help="Default: 5000.")] = None,
    speech_calls_per_minute: Annotated[int | None, Option(help="Default: 120.")] = None,
) -> None:
    """Serve the chart. Each flag can also be set as CHARTSPEAK_<NAME>, or in .env."""
    settings = load_settings(**locals())
    from chartspeak.cli.server import run

    run(settings)


@app.command()
def ask(sentence: list[str], session: SessionName = "main", url: Url = None, port: Port = None) -> None:
    """Send a sentence to the running server, and print the reply."""
    from chartspeak.cli.client import send_sentence

    reply = send_sentence(load_settings(port=port), url, session, " ".join(sentence))
    typer.echo(reply.text)
    if reply.chart_commands:
        typer.secho(" ".join(reply.chart_commands), dim=True)
    if reply.unverified:
        typer.secho(f"Not verified: {', '.join(reply.unverified)}", fg="yellow")
    raise typer.Exit(reply.error is not None)


@app.command()
def mcp(session: SessionName = "main", url: Url = None, port: Port = None) -> None:
    """Offer the running server's tools over MCP on standard input and output."""
    from chartspeak.cli.mcp_stdio import relay

    asyncio.run(relay(load_settings(port=port), url, session))


@app.command("tools")
def print_tools(form: Annotated[Format, Option("--format")] = Format.openai, tools: Packs = None) -> None:
    """Print every tool's schema as JSON."""
    from chartspeak.tools.registry import load_tools

    schemas = [tool.schema(form.value) for tool in load_tools(load_settings(tools=tools).tools)]
    typer.echo(json.dumps(schemas, indent=2))


@app.command()
def doctor(home: Home = None, data: Data = None, model: Model = None, model_url: ModelUrl = None) -> None:
    """Check the store, the data source and the model, and say how to mend each."""
    settings = load_settings(**locals())
    from chartspeak.cli.doctor import examine

    findings = asyncio.run(examine(settings))
    for finding in findings:
        typer.echo(f"{'ok  ' if finding.ok else 'FAIL'} {finding.part:6} {finding.text}")
    raise typer.Exit(not all(finding.ok for finding in findings))


@app.command("import")
def import_prices(
    file: Annotated[Path, Argument(exists=True, dir_okay=False)],
    symbol: Annotated[str | None, Option(help="Default: the file's name, if that is a symbol.")] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="For dates such as 01/02/2024.")
    ] = None,
    timezone: Annotated[
        str | None, Option(help="The zone of times that state none, such as Europe/London.")
    ] = None,
    currency: Annotated[str | None, Option(help="Of its prices, such as USD, or GBX for pence.")] = None,
    replace: Annotated[bool, Option("--replace", help="Drop earlier imports of this interval.")] = False,
    home: Home = None,
) -> None:
    """Import a price file. A running server sees it at once."""
    from chartspeak.cli.stored import import_file

    done = asyncio.run(
        import_file(load_settings(home=home), file, symbol, day_first, timezone, currency, replace)
    )
    typer.echo("\n".join([f"Imported {done.rows:,} {done.interval} bars as {done.symbol}.", *done.warnings]))


@app.command("imports")
def list_imports(
    remove: Annotated[str | None, Option(help="First remove this symbol's imported prices.")] = None,
    home: Home = None,
) -> None:
    """List the imported price files."""
    from chartspeak.cli.stored import imported

    rows = [
        f"{each.symbol:12} {each.interval:4} {each.rows:>9,} bars"
        for each in asyncio.run(imported(load_settings(home=home), remove))
    ]
    typer.echo("\n".join(rows) or "Nothing is imported.")


@app.command("sessions")
def list_sessions(
    remove: Annotated[str | None, Option(help="First delete this session. That cannot be undone.")] = None,
    home: Home = None,
) -> None:
    """List the stored sessions."""
    from chartspeak.cli.stored import stored_sessions

    rows = [
        f"{each.id:32} {each.symbol:12} {each.turns:>6,} turns {each.alerts:>4,} alerts"
        for each in asyncio.run(stored_sessions(load_settings(home=home), remove))
    ]
    typer.echo("\n".join(rows) or "No session is stored.")


@app.command()
def export(
    file: Annotated[Path | None, Argument(help="Default: standard output.")] = None, home: Home = None
) -> None:
    """Write all that is stored to one file: charts, undo history, conversations, alerts and imports."""
    from chartspeak.cli.stored import export_to

    typer.echo(f"Exported {asyncio.run(export_to(load_settings(home=home), file)):,} records.", err=True)


@app.command()
def restore(
    file: Annotated[typer.FileBinaryRead, Argument(help="What export wrote, or - for standard input.")],
    replace: Annotated[bool, Option(help="Overwrite sessions and imports of the same name.")] = False,
    home: Home = None,
) -> None:
    """Put an export into the store, be it SQLite or Redis."""
    from chartspeak.cli.stored import restore_from

    typer.echo(f"Restored {asyncio.run(restore_from(load_settings(home=home), file, replace)):,} records.")


@app.command()
def fetch_speech_model(speech_model: SpeechModel = None, home: Home = None) -> None:
    """Download and convert the speech model now, and not at the first press of the microphone."""
    settings = load_settings(**locals())
    from chartspeak.voice import Progress, prepare_model

    def show(progress: Progress) -> None:
        typer.echo(f"\r{progress.stage.title():12} {progress.done_bytes / 1e6:6,.0f} MB", nl=False, err=True)

    typer.echo(f"\nThe model is ready in {prepare_model(settings.speech_model, settings.home, show)}.")
