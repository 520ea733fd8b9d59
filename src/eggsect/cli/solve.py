"""`eggsect solve`."""

from argparse import Namespace

from eggsect.errors import InputError
from eggsect.numerals import counted, digits
from eggsect.puzzle.counts import max_floors, min_drops, min_eggs
from eggsect.views.text import as_json


def solve(args: Namespace) -> int:
    known = {"eggs": args.eggs, "floors": args.floors, "drops": args.drops}
    missing = [name for name, value in known.items() if value is None]
    if len(missing) != 1:
        raise InputError("give exactly two of --eggs, --floors and --drops")
    [wanted] = missing
    if wanted == "drops":
        answer = min_drops(args.eggs, args.floors, "fast" if args.method is None else args.method)
    elif args.method not in (None, "fast"):
        raise InputError("--method only chooses how drops are found; leave it out")
    elif wanted == "floors":
        answer = max_floors(args.eggs, args.drops)
    else:
        answer = min_eggs(args.floors, args.drops)

    if args.json:
        print(as_json(known | {wanted: answer}))
    else:
        given = " and ".join(counted(n, name[:-1]) for name, n in known.items() if n is not None)
        verb = "cover" if wanted == "floors" else "take"
        print(f"{given} {verb} {digits(answer)} {wanted[:-1] if answer == 1 else wanted}")
    return 0
