"""The arguments that several commands take."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value on stdout.")]
DeviceOption = Annotated[
    str | None,
    typer.Option(
        "--device", metavar="SERIAL|practice", help="Default: ANDROID_SERIAL, else the only phone attached."
    ),
]
SessionId = Annotated[str, typer.Argument(metavar="SESSION_ID")]
