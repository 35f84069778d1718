# Kills the processes with each mark that it reads, and when the daemon's end of that input
# closes, those with any mark that begins with $1. Last it removes the folders whose paths
# begin with $2. See Undertaker.java.
trap '' HUP INT TERM

# Repeats until it finds nothing new, since a process may fork while the others are being killed.
bury() {
  before=
  while
    found=$(grep -Els "^Max file locks +[0-9]+ +$1 " /proc/[0-9]*/limits)
    [ "$found" != "$before" ]
  do
    for file in $found; do
      folder=${file%/limits}
      kill -KILL "${folder#/proc/}"
    done
    before=$found
  done
}

while read -r mark; do
  bury "$mark"
done
bury "$1[0-9]{9}"
rm -rf "${2:?}"*
