# The table of docs/exactness.md. Each input is a report of samebits-check or of scripts/prove, in a file named
# hardware-*, emulated-*, riscv64*, wasm32* or proofs*.

[inputs | . + {source: (input_filename | sub(".*/"; "") | sub("[-.].*"; ""))}] as $reports

# One entry for each variant that ran and matched. The portable tier gets a column for each other architecture.
| [$reports[] | select(.kernels) | . as $report | .kernels[] | . as $kernel | .tiers | to_entries[]
   | if .value == "FAIL" then error("\($kernel.name) failed on \(.key)") else . end
   | select(.value == "ok" or .value == "ref")
   | {kernel: $kernel.name, tier: .key, exhaustive: $kernel.exhaustive, swept: $kernel.swept,
      foreign: ($report.source == "riscv64" or $report.source == "wasm32"),
      where: (if $report.source == "hardware" then "hardware" else "emulated" end),
      source: $report.source}
   | .column = (if .foreign then .source else .tier end)] as $runs
| [$reports[].proofs // empty | .[]] as $proofs

| def proved($kernel; $tier):
    [$proofs[] | select(.kernel == $kernel and .tier == $tier) | .result] | unique == ["proved"];
  def cell($kernel; $column):
    [$runs[] | select(.kernel == $kernel and .column == $column)] as $mine
    | if $mine == [] then (if $column == "riscv64" or $column == "wasm32" then "skipped" else "-" end)
      elif any($mine[]; .exhaustive) then "**exhaustive**"
      elif proved($kernel; $column) then "**proved**"
      else "sampled" end;
  def row: "| " + join(" | ") + " |";

  ([$tiers | split(" ")[] | select(. as $tier | any($runs[]; .column == $tier))] + ["riscv64", "wasm32"]) as $columns
| ($kernels | split(" ")) as $names
| (["Kernel"] + ($columns | map("`\(.)`")) | row),
  (["---"] + ($columns | map("---")) | row),
  (["*Run on*"] + ($columns | map(. as $column | [$runs[] | select(.column == $column) | .where] | max | "*\(.)*")) | row),
  ($names[] | select(. as $name | any($runs[]; .kernel == $name and .tier != "scalar")) | . as $name
   | ["`\(.)`"] + ($columns | map(cell($name; .))) | row),
  "",
  "These have only the reference, and their digests are compared on every platform that builds them: "
    + ([$names[] | select(. as $name | all($runs[]; .kernel != $name or .tier == "scalar")) | "`\(.)`"] | join(", ")) + ".",
  "",
  (["Inputs enumerated", "The whole domain?", "Kernels"] | row),
  "|---|---|---|",
  ($runs | map(select(.swept != "")) | group_by(.swept)[]
   | [.[0].swept, (if .[0].exhaustive then "Yes" else "No, a slice, on hardware only" end),
      (map("`\(.kernel)`") | unique | join(", "))] | row)
