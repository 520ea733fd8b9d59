#!/bin/sh
# Makes the git repository "demo" in the current folder: 30 commits of a small program, `sh app.sh`.
# From "Change 7" on, `sum` does half as much work again. From 11 on, `load` is slower. From 19 on, `start`
# hangs. From 23 on, `save` fails in about half of its runs. Every fifth commit is a release, from 1.0.
set -eu
mkdir demo
cd demo
git init -q
for n in $(seq 0 29); do
    terms=500 delay=0.01 start=true save=true
    [ "$n" -lt 7 ] || terms=750
    [ "$n" -lt 11 ] || delay=0.08
    [ "$n" -lt 19 ] || start='sleep 600'
    [ "$n" -lt 23 ] || save='test $(od -An -N1 -tu1 /dev/urandom) -lt 128'
    cat >app.sh <<END
# Version $n
case \$1 in
sum) while [ \$((term += 1)) -le $terms ]; do : \$((sum += term)); done ;;
load) sleep $delay ;;
start) $start ;;
save) $save ;;
esac
END
    git add app.sh
    git -c user.name=Demo -c user.email=demo@example.invalid commit -qm "Change $n"
    [ $((n % 5)) -ne 0 ] || git tag "1.$((n / 5))"
done
git tag v1 HEAD~29
