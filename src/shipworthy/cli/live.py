"""The options that say how to reach a running server."""

import sys
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from shipworthy.cli.output import Command

if TYPE_CHECKING:
    from shipworthy.wire.servers import Server


class Seconds(click.FloatRange):
    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, 86_400, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower().endswith("nan"):  # it is neither below nor above any bound
            self.fail("it must be a number of seconds.", param, ctx)
        return super().convert(value, param, ctx)


class Reach(NamedTuple):
    stdio: tuple[str, ...]
    env: tuple[str, ...]
    headers: tuple[str, ...]
    token: str | None
    timeout: float | None

    def server(self, spec: str | None, default_token: str | None = None) -> "Server | None":
        """The server that the command line names outright, by its URL or by `--stdio`."""
        if self.stdio and spec is not None:
            raise click.UsageError("Give either a TARGET or --stdio, not both.")
        is_url = (spec or "").lower().startswith(("http://", "https://"))
        if not (self.stdio or is_url):
            return None
        from shipworthy.wire.servers import HttpServer, StdioServer

        _warn_of_late_options(self.stdio)
        return self.applied_to(StdioServer(self.stdio) if self.stdio else HttpServer(spec or ""), default_token)

    def applied_to(self, server: "Server", default_token: str | None = None) -> "Server":
        from msgspec.structs import replace

        from shipworthy.wire.servers import StdioServer, http_server, parse_env, parse_headers

        if isinstance(server, StdioServer):
            if self.headers or self.token:
                raise click.UsageError("--header and --token go with a URL. Give a local server its keys with --env.")
            return replace(server, env={**server.env, **parse_env(self.env)})
        if self.env:
            raise click.UsageError("--env goes with --stdio. Give a remote server its keys with --header or --token.")
        given = parse_headers(self.headers)
        overridden = {name.lower() for name in given} | ({"authorization"} if self.token else set())
        headers = {name: value for name, value in server.headers.items() if name.lower() not in overridden} | given
        built = http_server(server.url, headers, self.token or default_token)
        return replace(built, expanded=(*built.expanded, *server.expanded))

    def require_unused(self) -> None:
        if self.env or self.headers or self.token:
            raise click.UsageError("--env, --header and --token need a running server: a URL, or --stdio COMMAND.")


def live_options(command: Command) -> Command:
    """Adds the options, and passes them to the command as `reach: Reach`."""

    # `cli.main` gives each word after `--stdio` an option of its own.
    @click.option(
        "--stdio", multiple=True, metavar="CMD ARGS...", help="Start this server. Takes the rest of the line."
    )
    @click.option("--env", multiple=True, metavar="NAME[=VALUE]", help="Give the started server this variable.")
    @click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send this HTTP header.")
    @click.option("--token", metavar="TOKEN", help="Send this bearer token.")
    @click.option("--timeout", type=Seconds(), help="How long to wait for each reply of a server. [default: 30]")
    @wraps(command)
    def with_reach(**options: Any) -> int:
        reach = Reach(*(options.pop(name) for name in Reach._fields))
        return command(reach=reach, **options)

    return with_reach


def _warn_of_late_options(stdio: tuple[str, ...]) -> None:
    own = {name for option in click.get_current_context().command.params for name in option.opts if name[:2] == "--"}
    # Many servers have a `--stdio` of their own.
    if late := [word for word in stdio if word in own - {"--stdio"}]:
        print(f"warning: {late[0]} comes after --stdio, so it goes to the server, not to us.", file=sys.stderr)
