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


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/conformance",
        description="Find out whether a device or a compiler multiplies exactly.",
        epilog="Exit status: 0 for the expected outcome, 1 for another or for a run that does not complete, "
        "2 for a usage error. The manual is docs/conformance.md.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    command = commands.add_parser("write", help="write the modules, their inputs and their expected outputs")
    command.add_argument("folder", metavar="DIR", type=Path)
    command.add_argument("--seed", type=natural, default=0, help="for the random inputs (default: %(default)s)")

    command = commands.add_parser("check", help="run a module on a device and compare its outputs")
    command.add_argument("runtime", metavar="RUNTIME", choices=RUNTIMES, help="one of %(choices)s")
    command.add_argument("device", metavar="DEVICE", help="cpu, or the runtime's own name for a device")
    command.add_argument("module", metavar="MODULE", type=Path, help="a module in a folder that `write` filled")
    command.add_argument("expect", metavar="EXPECT", choices=["==", "=!", "!=", "!!"], help="one of %(choices)s")
    command.add_argument(
        "--compiler-flag", action="append", default=[], metavar="FLAG", help="for IREE or XLA, as --compiler-flag=FLAG"
    )
    command.add_argument(
        "--timeout", type=natural, default=TIMEOUT_SECONDS, metavar="SECONDS", help="(default: %(default)s)"
    )

    command = commands.add_parser("verify", help="judge a z that some other device produced")
    command.add_argument("folder", metavar="DIR", type=Path, help="the folder that the inputs came from")
    command.add_argument("file", metavar="FILE", type=Path, help="z as raw f16 or int32")

    commands.add_parser("test", help="check every module on every runtime, on the CPU")
    commands.add_parser("bench", help="time the library beside the runtimes, on one core")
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
        print(f"conformance: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
