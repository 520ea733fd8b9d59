#!/bin/sh
# Makes the git repository "demo" in the current folder: 30 commits of a small program.
# From "Change 19" on, `sh app.sh start` hangs. From "Change 23" on, `sh app.sh save` fails in about
# half of its runs.
set -eu
mkdir demo
cd demo
git init -q
for n in $(seq 0 29); do
    start=true save=true
    [ "$n" -lt 19 ] || start='sleep 600'
    [ "$n" -lt 23 ] || save='test $(od -An -N1 -tu1 /dev/urandom) -lt 128'
    printf '# Version %s\ncase $1 in\nstart) %s ;;\nsave) %s ;;\nesac\n' "$n" "$start" "$save" >app.sh
    git add app.sh
    git -c user.name=Demo -c user.email=demo@example.invalid commit -qm "Change $n"
done
git tag v1 HEAD~29
