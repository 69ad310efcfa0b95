"""The command line of scripts/conformance."""

import argparse
import sys
from pathlib import Path

from .check import TIMEOUT_SECONDS, check, verify
from .errors import RunError, UsageError
from .matrix import run_matrix
from .runtimes import RUNTIMES, Target
from .timing import run_timing
from .write import write_kit

MOST_SECONDS = 7 * 24 * 3600


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def seconds(text: str) -> int:
    if natural(text) > MOST_SECONDS:
        raise argparse.ArgumentTypeError(f"at most {MOST_SECONDS} seconds")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    """The script's own comment is the help."""
    parser = argparse.ArgumentParser(prog="scripts/conformance")
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("write")
    command.add_argument("folder", metavar="DIR", type=Path)
    command.add_argument("--seed", type=natural, default=0)

    command = commands.add_parser("check")
    command.add_argument("runtime", metavar="RUNTIME", choices=RUNTIMES)
    command.add_argument("device", metavar="DEVICE")
    command.add_argument("module", metavar="MODULE", type=Path)
    command.add_argument("expect", metavar="EXPECT", choices=["==", "=!", "!=", "!!"])
    command.add_argument("--compiler-flag", action="append", default=[], metavar="FLAG")
    command.add_argument("--timeout", type=seconds, default=TIMEOUT_SECONDS, metavar="SECONDS")

    command = commands.add_parser("verify")
    command.add_argument("folder", metavar="DIR", type=Path)
    command.add_argument("file", metavar="FILE", type=Path)

    commands.add_parser("test")
    commands.add_parser("bench")
    return parser


def _run(options: argparse.Namespace) -> bool:
    match options.command:
        case "write":
            write_kit(options.folder, options.seed)
            print(f"wrote the kit to {options.folder}")
        case "check":
            target = Target(options.runtime, options.device, options.compiler_flag)
            return check(target, options.module, options.expect, options.timeout)
        case "verify":
            return verify(options.folder, options.file)
        case "test":
            return run_matrix()
        case "bench":
            run_timing()
    return True


def main() -> int:
    try:
        return 0 if _run(_parser().parse_args()) else 1
    except RunError as error:
        print(f"conformance: the run did not complete: {error}", file=sys.stderr)
        return 1
    except (UsageError, OSError) as error:
        about_a_file = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        print(f"conformance: {about_a_file or error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
