#!/bin/sh
# Usage: farm.sh BRUME
# A run that GNU parallel spreads over two shards, killed and resumed, gives the files of a single run.
set -eu
BRUME=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export BRUME PARALLEL_HOME="$work" PARALLEL_SHELL=/bin/sh

# Each job notes its process, so that it can be killed.
run_shards() {
  parallel --will-cite -j 2 "echo \$\$ >shard{}.pid; exec \"\$BRUME\" $1 --shard {}/2 --skip-existing" ::: 1 2
}

# Usage: kill_and_resume FOLDER ARGUMENTS, where the arguments write FOLDER/0.png to FOLDER/7.png.
kill_and_resume() {
  mkdir "$1"
  sh -c "\"\$BRUME\" $2"
  mv "$1" "$1.single"
  mkdir "$1"

  # Nobody reads these pipes, so neither shard can finish before the kill, however fast it is.
  mkfifo "$1/4.png" "$1/5.png"
  run_shards "$2" &
  runner=$!
  until [ -f "$1/2.png" ] && [ -f "$1/3.png" ]; do
    kill -0 "$runner"
    sleep 0.02
  done
  kill -KILL "$(cat shard1.pid)" "$(cat shard2.pid)"
  wait "$runner" && exit 1
  rm "$1/4.png" "$1/5.png"

  finished=$(ls -i "$1/2.png" "$1/3.png")
  run_shards "$2"
  [ "$finished" = "$(ls -i "$1/2.png" "$1/3.png")" ]
  diff -r "$1.single" "$1"
}

cat >scene.yaml <<END
image: {size: [48, 32]}
camera: {turntable: 1}
objects: [{shape: box, color: "#a64223"}]
END
mkdir depth
kill_and_resume frames "render scene.yaml --frames 0:7 -o frames/%d.png --depth depth/%d.npy"
kill_and_resume fogged "fog frames depth -o fogged --set fog.atmosphere.visibility=20"
