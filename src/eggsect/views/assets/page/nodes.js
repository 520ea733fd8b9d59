// The recurrence of puzzle/nodes.py, which explains it. Every number here is a BigInt.
const SURVIVES = BigInt(data.survives);
const BREAKS = BigInt(data.breaks);

const min = (x, y) => (x < y ? x : y);
const max = (x, y) => (x > y ? x : y);
const DEARER = max(SURVIVES, BREAKS);

function comb(n, k) {
  let ways = 1n;
  for (let i = 1n, last = min(k, n - k); i <= last; i++) ways = (ways * (n + 1n - i)) / i;
  return ways;
}

// How many nodes cost at most `cost`, added up along whichever outcome gives fewer lines.
function nodeCount(eggs, cost) {
  if (cost < 0n) return 0n;
  const mostBreaks = min(eggs - 1n, cost / BREAKS);
  const mostSurvivals = cost / SURVIVES;
  let nodes = 0n;
  for (let fixed = 0n; fixed <= min(mostBreaks, mostSurvivals); fixed++) {
    const most =
      mostBreaks <= mostSurvivals
        ? (cost - fixed * BREAKS) / SURVIVES
        : min(eggs - 1n, (cost - fixed * SURVIVES) / BREAKS);
    nodes += comb(most + fixed + 1n, fixed + 1n);
  }
  return nodes;
}

// The most floors that `eggs` settle at a cost of `worst`.
const floorsCovered = (eggs, worst) => nodeCount(eggs, worst - DEARER);

// The least that is sure to settle `floors`, given an egg.
function worstCost(eggs, floors) {
  let [low, high] = [0n, DEARER];
  while (floorsCovered(eggs, high) < floors) [low, high] = [high + 1n, 2n * high];
  while (low < high) {
    const middle = (low + high) / 2n;
    [low, high] = floorsCovered(eggs, middle) < floors ? [middle + 1n, high] : [low, middle];
  }
  return low;
}

// Of the floors that are best both at worst and on average, the one nearest the middle.
function bestDrop(eggs, floors) {
  if (eggs === 1n) return 1n;
  const worst = worstCost(eggs, floors);
  const below = (cost) => floorsCovered(eggs - 1n, cost - BREAKS);
  const above = (cost) => floorsCovered(eggs, cost - SURVIVES);
  const low = max(1n + below(worst - 1n), floors - above(worst));
  const high = min(1n + below(worst), floors - above(worst - 1n));
  return min(max((floors + 1n) / 2n, low), high);
}
