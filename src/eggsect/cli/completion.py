"""`eggsect completion`."""

import re
from argparse import Namespace

import shtab

from .parser import TAKE_A_COMMAND, parsers

_WITHOUT_EQUALS = r"""\g<0>
  local i; for ((i = COMP_CWORD; i > 0; i--)); do
    if [[ ${COMP_WORDS[i]} != = ]]; then continue; fi
    if ((i == COMP_CWORD)); then COMP_WORDS[i]=; continue; fi
    COMP_WORDS=("${COMP_WORDS[@]:0:i}" "${COMP_WORDS[@]:i+1}"); COMP_CWORD=$((COMP_CWORD - 1))
  done"""
# shtab's scripts complete `--values FILE`, but not `--values=FILE`.
_CHANGES = {
    "bash": (r"(?m)^_shtab_eggsect\(\) \{", _WITHOUT_EQUALS),
    "zsh": (r'(?m)^( +"\*?--[\w-]+)(\[.*\]:)', r"\1=\2"),
    "fish": (r'-xka "\(__fish_complete_path \(commandline -ct\)\)"', "-rF"),
}


def completion(args: Namespace) -> int:
    parser, commands = parsers()
    for command in commands:
        if command.get_default("name") in TAKE_A_COMMAND:
            command.add_argument("command", nargs="...", metavar="FILE")
        for action in command._actions:
            if action.metavar in ("FILE", "DIR") or action.dest == "path":
                vars(action)["complete"] = shtab.FILE
            elif "|" in (choices := str(action.metavar)):
                action.choices = choices.split("|")
    print(re.sub(*_CHANGES[args.shell], shtab.complete(parser, args.shell)))
    return 0
