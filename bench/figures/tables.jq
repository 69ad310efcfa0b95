# One table of docs/performance.md, named by $table, from a report of `samebits-bench --json`.

def places($n): (. * pow(10; $n) | round | tostring) as $digits
  | if $n == 0 then $digits
    else (("0" * ($n + 1 - ($digits | length)) // "") + $digits) | .[:-$n] + "." + .[-$n:] end;
def figure: if . >= 99.5 then places(0) elif . >= 9.95 then places(1) else places(2) end;
def row: "| " + join(" | ") + " |";
def heading: row, (map("---") | row);
def in_order_by(f): to_entries | group_by(.value | f) | sort_by(.[0].key) | map(map(.value));

def name: "`\(.kernel)`" + (if .case == "call" then "" else " " + .case end);
def level: if .n >= 64 * 1048576 then "memory" elif .n >= 65536 then "L2" elif .n >= 4096 then "L1" else "short" end
  + (if .offset > 0 then " +\(.offset)" else "" end);
def timed($name): first(.timed[] | select(.name == $name)) // null;
def against: if .peer then "\(.times_peer | figure)× (\(.times_peer_quartiles | map(figure) | join("–")))"
  elif .limit then "\(.share_of_limit * 100 | round)% of \(.limit)" else "" end;
def cell: "\(.giga_per_second | figure), \(against)" | rtrimstr(", ");
def peers: map(.peer // empty) | unique | join(", ");

(.rows | in_order_by([.kernel, .case])) as $groups
| ($groups | map(select(length > 1))) as $by_size
| ["L1", "L1 +16", "L2", "memory"] as $levels
| if $table == "sizes" then
    (["Kernel", "Best peer"] + $levels | heading),
    ($by_size[] | map(select(level | IN($levels[]))) as $rows
     | [($rows[0] | name), ($rows | peers)] + [$levels[] as $level | first($rows[] | select(level == $level) | cell) // ""] | row)
  elif $table == "shapes" then
    (["Kernel", "Tier", "Best peer", "Result"] | heading),
    ($groups[] | select(length == 1) | [(.[0] | name, "`\(.tier)`"), peers, (.[0] | cell)] | row)
  elif $table == "calls" then
    (["Kernel", "The call, ns", "Its variant alone, ns"] | heading),
    ($by_size[][] | select(.n == 32 and timed("bare")) | [name, (timed(.tier), timed("bare") | .ns | places(1))] | row)
  elif $table == "portable" then
    [.rows[] | select(timed("portable")) | {kernel, times: (timed("scalar").ns / timed("portable").ns)}] as $rows
    | ($rows | group_by(.kernel) | map(map(.times | log) | add / length)) as $logs | ($rows | min_by(.times)) as $least
    | "Compiled for SSE4.2 and timed in L1, it is \($logs | add / length | exp | figure)× the scalar tier, by geometric mean over"
      + " \($logs | length) kernels.\nIts smallest lead is \($least.times | figure)×, on `\($least.kernel)`."
  else
    (["Row", "Target", "The peer's rate", "Plain fill", "Streaming fill", "Plain read", "Plain move"] | heading),
    (.rows[] | select(.target.verdict == "missed")
     | ["\(name), \(level)",
        ([(.target.times_peer | select(. > 0) | "\(.)×"), (.target.share_of_limit | select(. > 0) | "\(. * 100)% of the limit")] | join(" or ")),
        (timed(.peer, "fill", "stream", "read", "move") | if . then .giga_per_second | figure else "" end)] | row)
  end
