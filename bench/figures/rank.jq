# The lists of scripts/rank, each $top rows long, from an array of reports of `samebits-bench --json`.

def timed($kind): [.timed[] | select(.kind == $kind)];
def ours: timed("tier") | last;
def long: select(.n >= 256);
def rounded: . * 100 | round / 100;
def pad($width): tostring | . + " " * ([$width - length, 1] | max);

# Each finding is a row with a figure, of which less is worse, and a text.
def list($title; findings):
    [.[] | findings] | sort_by(.figure)
    | "\($title): \(length)",
      (.[:$top][] | "  " + (.kernel | pad(20)) + (.case | pad(30)) + ("\(.n)+\(.offset)" | pad(13))
                         + (.tier | pad(11)) + .text),
      "";

def behind($others):
    ($others | min_by(.ns) // empty) as $other | ($other.ns / ours.ns) as $times | select($times < 0.95)
    | . + {figure: $times, text: "\($times | rounded)x \($other.name), \(ours.ns) ns"};

def over_bare:
    timed("bare")[] as $bare | (ours.ns - $bare.ns) as $added | select(.n == 32 and $added > 3)
    | . + {figure: (0 - $added), text: "\($added | rounded) ns more than \($bare.ns | rounded) ns"};

def under_limit:
    select(.limit and .share_of_limit < 0.95 and .tier != "scalar")
    | . + {figure: .share_of_limit, text: "\(.share_of_limit * 100 | round)% of \(.limit), \(ours.ns) ns"};

if length == 0 or any(.[]; .rows? == null) then "rank: give it reports of samebits-bench --json\n" | halt_error(2) else . end
| [.[].rows[]]
| list("More than 5% behind a peer"; long | behind(timed("peer") | map(select(.name != "per-tensor")))),
  list("More than 5% behind a lower tier"; long | behind(timed("tier")[:-1])),
  list("More than 3 ns over the bare kernel at 32 elements"; over_bare),
  list("Missing a target"; select(.target.verdict == "missed")
       | . + {figure: (.times_peer // .share_of_limit), text: "\(.times_peer // .share_of_limit | rounded)x \(.peer // .limit)"}),
  list("Furthest from the memory limit"; long | under_limit)
