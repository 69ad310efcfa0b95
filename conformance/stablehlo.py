"""The gate, its mutants and the bf16 limb product as StableHLO text."""

from dataclasses import dataclass

from .library import LIMB8_DEPTH, LIMB8_ROWS

ENTRIES = [f"e{index}" for index in range(8)]
COMPONENTS = ["a0r", "a0i", "a1r", "a1i"]
ROWS = [f"r{index}" for index in range(4)]


@dataclass(frozen=True)
class Gate:
    half: int = 2**29
    shift: int = 30
    last_of_row_0: str = "subtract"


# m1 differs only on exact ties, so catching it shows that the inputs hold some.
GATES = {
    "gate": Gate(),
    "gate_m1": Gate(half=2**29 - 1),
    "gate_m2": Gate(shift=29),
    "gate_m3": Gate(last_of_row_0="add"),
}


def _function(name: str, arguments: dict[str, str], body: list[str], results: list[str], result_type: str) -> str:
    parameters = ", ".join(f"%{argument}: {type_}" for argument, type_ in arguments.items())
    types = ", ".join([result_type] * len(results))
    lines = [*body, f"return {', '.join('%' + result for result in results)} : {types}"]
    return f"func.func @{name}({parameters}) -> ({types}) {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def gate_module(gate: Gate, batch: int) -> str:
    narrow, wide = f"tensor<{batch}xi32>", f"tensor<{batch}xi64>"
    constants = [
        f"%half = stablehlo.constant dense<{gate.half}> : {wide}",
        f"%shift = stablehlo.constant dense<{gate.shift}> : {wide}",
    ]

    def widen(name: str) -> str:
        return f"%{name}_wide = stablehlo.convert %{name} : ({narrow}) -> {wide}"

    def fx(result: str, a: str, b: str) -> list[str]:
        return [
            f"%{result}_product = stablehlo.multiply %{a}_wide, %{b}_wide : {wide}",
            f"%{result}_nudged = stablehlo.add %{result}_product, %half : {wide}",
            f"%{result} = stablehlo.shift_right_arithmetic %{result}_nudged, %shift : {wide}",
        ]

    rows = [*constants, *map(widen, COMPONENTS)]
    for entry in ENTRIES:
        rows.append(f"%{entry}_i64 = stablehlo.convert %{entry} : (tensor<i32>) -> tensor<i64>")
        rows.append(f"%{entry}_wide = stablehlo.broadcast_in_dim %{entry}_i64, dims = [] : (tensor<i64>) -> {wide}")
    for index, row in enumerate(ROWS):
        for term in range(4):
            rows += fx(f"{row}_t{term}", ENTRIES[index // 2 * 4 + term], COMPONENTS[term ^ index % 2])
        sign = "add" if index % 2 else "subtract"
        rows += [
            f"%{row}_two = stablehlo.{sign} %{row}_t0, %{row}_t1 : {wide}",
            f"%{row}_three = stablehlo.add %{row}_two, %{row}_t2 : {wide}",
            f"%{row} = stablehlo.{sign if index else gate.last_of_row_0} %{row}_three, %{row}_t3 : {wide}",
        ]
    probe = [*constants, widen("pa"), widen("pb"), *fx("fx", "pa", "pb")]

    arguments = dict.fromkeys(ENTRIES, "tensor<i32>") | dict.fromkeys(COMPONENTS, narrow)
    return "\n".join(
        [
            _function("rows", arguments, rows, ROWS, wide),
            _function("probe", {"pa": narrow, "pb": narrow}, probe, ["fx_product", "fx"], wide),
        ]
    )


def limb_module(batch: int) -> str:
    weights, limbs = f"tensor<{LIMB8_ROWS}x{LIMB8_DEPTH}xbf16>", f"tensor<{LIMB8_DEPTH}x{batch}xbf16>"
    result = f"tensor<{LIMB8_ROWS}x{batch}xf32>"
    product = f"%c = stablehlo.dot_general %w, %a, contracting_dims = [1] x [0] : ({weights}, {limbs}) -> {result}"
    return _function("coefficients", {"w": weights, "a": limbs}, [product], ["c"], result)
