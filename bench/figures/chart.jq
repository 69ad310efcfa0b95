# The README's chart, as SVG, from two reports of `samebits-bench --json`: the best tier, then capped to avx2.

[["q4_0 product, batch 1", "q4_0_matmul", "1536x576 batch 1"],
 ["q4_0 product, batch 64", "q4_0_matmul", "4096x4096 batch 64"],
 ["q4_0 product, from memory", "q4_0_matmul", "65536x4096 batch 1"],
 ["f32 to q4_0", "f32_to_q4_0", "call", 4096],
 ["q4_0 to f32", "q4_0_to_f32", "call", 4096],
 ["f32 to q8_0", "f32_to_q8_0", "call", 4096],
 ["requantise, half up", "requant", "i8 half-up", 4096],
 ["requantise, float mode", "requant_float", "i8", 4096],
 ["QuantizeLinear", "quantize_linear", "i8", 4096],
 ["f16 to f32", "f16_to_f32", "call", 4096],
 ["f32 to f16", "f32_to_f16", "call", 4096]] as $bars
| [inputs] as $reports
| ["#1f5fa8", "#8fb8e3"] as $colours

# A logarithmic axis on which bars grow from 1x, so that a loss points the other way.
| def x: 290 + 86 * log2 | round;
  def y: 62 + 34 * .;
  def text($x; $y; $anchor): "<text x='\($x)' y='\($y)' text-anchor='\($anchor)'>\(.)</text>";
  ($bars | length | y) as $bottom
| "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='\($bottom + 26)' font-family='sans-serif' font-size='12' fill='#222'>",
  "<rect width='100%' height='100%' fill='white'/>",
  ("Times the best peer, on one core of an \($reports[0].cpu); in cache unless it says otherwise" | text(12; 20; "start")),
  ($reports | to_entries[] | (12 + 150 * .key) as $left
   | "<rect x='\($left)' y='31' width='12' height='12' fill='\($colours[.key])'/>",
     (if .key == 0 then "AVX-512" else "both held to AVX2" end | text($left + 18; 41; "start"))),
  (1, 2, 4, 8, 16, 32 | "<path d='M\(x) 56V\($bottom)' stroke='\(if . == 1 then "#222" else "#ddd" end)'/>",
   (x as $at | "\(.)×" | text($at; $bottom + 16; "middle"))),
  ($bars | to_entries[] | (.key | y) as $top | .value as [$title, $kernel, $case, $n]
   | ($title | text(200; $top + 17; "end")),
     ($reports | to_entries[] | .key as $series | ($top + 13 * $series) as $y
      | (first(.value.rows[] | select(.kernel == $kernel and (.case | startswith($case)) and .n == ($n // .n) and .peer))
         // error("no row with a peer for \($title)"))
      | ([.times_peer, 1 | x] | sort) as [$from, $to]
      | "<rect x='\($from)' y='\($y)' width='\($to - $from)' height='12' fill='\($colours[$series])'/>",
        ((if .times_peer < 2 then 100 else 10 end) as $unit | "\(.times_peer * $unit | round / $unit)× \(.peer)" | text($to + 5; $y + 10; "start")))),
  "</svg>"
