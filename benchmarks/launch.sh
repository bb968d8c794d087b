#!/usr/bin/env bash
# Sourced by compare and measure. Defines launch, which builds what is out of date and becomes a JVM.

launch() {
  local root target
  root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
  target=$root/benchmarks/target
  if [ ! -f "$target/launch-classpath" ] || [ -n "$(cd "$root" &&
    find pom.xml {benchmarks,transport-{api,client,core,unix,tcp,nats}}/{pom.xml,src/main} \
      -newer "$target/launch-classpath" -print -quit)" ] || ! all_built "$target/launch-classpath"; then
    echo "building the benchmarks" >&2
    (cd "$root" && mvn --quiet --batch-mode -Dquick -Plaunch --projects benchmarks --also-make compile) >&2
    touch "$target/launch-classpath"
  fi
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$target/classes:$(<"$target/launch-classpath")" \
    -Dsluice.bench.output="$target" "$@"
}

# Whether every entry of the class path in this file is still there.
all_built() {
  local entry entries
  IFS=: read -ra entries <<<"$(<"$1")"
  for entry in "${entries[@]}"; do
    [ -e "$entry" ] || return 1
  done
}
