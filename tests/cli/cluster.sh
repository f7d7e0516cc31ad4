# shellcheck shell=bash
# shellcheck disable=SC2016 # The wrappers expand their own variables.

# 40,320 paths, which take more than one unit of work, and two bugs.
sorting() {
  program <<'END'
int main(void) {
  int values[8], swaps = 0, table[27] = {0};
  klee_make_symbolic(values, sizeof values, "values");
  for (int end = 7; end > 0; end--)
    for (int i = 0; i < end; i++)
      if (values[i] > values[i + 1]) {
        int larger = values[i];
        values[i] = values[i + 1], values[i + 1] = larger, swaps++;
      }
  return table[swaps] + 100 / swaps;
}
END
}

# Makes `out` hold what a local run with these flags finds.
is_as_a_local_run() {
  "$EVERYPATH" run program.c --out local "$@" >/dev/null || (($? == 1))
  python3 - <<'END'
import json
def results(folder):
    summary = json.load(open(f"{folder}/summary.json"))
    bugs = sorted((bug["kind"], bug["line"]) for bug in summary["bugs"])
    return summary["complete"], summary["paths"], summary["coverage"], summary["assumes"], bugs
assert results("out") == results("local") and results("out")[0], (results("out"), results("local"))
END
  summary_has
}

# Starts a scheduler and some workers on loopback, and sets ADDRESS. Each runs units through the script `engine`.
start_cluster() {
  two_paths
  explores 0 --cluster local --jobs 1
  local python worker
  python=$(dirname "$(compgen -G "$EVERYPATH_CACHE/python-*/venv/bin/dask" | xargs -d '\n' ls -t | head -1)")/python
  trap 'jobs -p | xargs -r kill -KILL' EXIT
  export DASK_TEMPORARY_DIRECTORY=$PWD EVERYPATH_ENGINE=$PWD/engine
  "$python" -m distributed.cli.dask_scheduler --host 127.0.0.1 --port 0 --no-dashboard --dashboard-address 127.0.0.1:0 \
    --scheduler-file scheduler.json >scheduler.log 2>&1 &
  for worker in $(seq "$1"); do
    "$python" -m distributed.cli.dask_worker --scheduler-file scheduler.json --host 127.0.0.1 --nthreads 1 --no-nanny \
      --no-dashboard --dashboard-address 127.0.0.1:0 --name "worker-$worker" >"worker-$worker.log" 2>&1 &
  done
  for worker in $(seq "$1"); do
    timeout 120 bash -c "until grep -qs 'Registered to' worker-$worker.log; do sleep 0.1; done"
  done
  ADDRESS=$(python3 -c 'import json; print(json.load(open("scheduler.json"))["address"])')
}

engine_is() { printf '#!/bin/bash\n%s\n' "$1" >engine && chmod +x engine; }

test_two_workers_find_what_a_local_run_does_though_one_is_killed() {
  start_cluster 2
  sorting
  # Two calls examine the workers, and the third is the first unit. The worker dies within the next.
  engine_is "cd '$PWD'"'; for call in 1 2 3 4; do mkdir call-$call 2>/dev/null && break; call=; done
[[ $call == 4 ]] && { sleep 0.05; kill -KILL $PPID && touch killed; } &
exec "$EVERYPATH" "$@"'
  explores 1 --cluster "$ADDRESS" --tests all
  timeout 60 bash -c 'until [[ -e killed ]]; do sleep 0.1; done'
  is_as_a_local_run --tests none
  summary_has 'len(files) == 40320' 'len({open("out/" + file, "rb").read() for file in files}) == 40320'

  cp "$TESTS/threads/bounded_queue.c" program.c
  explores 1 --cluster "$ADDRESS"
  is_as_a_local_run
  cp "$TESTS/../examples/networks/stop_and_wait.c" program.c
  explores 1 --cluster "$ADDRESS" --nodes 2 --duplicate 1
  is_as_a_local_run --nodes 2 --duplicate 1

  two_paths
  cp "$EVERYPATH" other && echo >>other
  engine_is "exec '$PWD/other'"' "$@"'
  explores 2 --cluster "$ADDRESS"
  says 'the worker worker-' 'is refused' 'copy this binary there'

  engine_is '[[ $(head -c 1 | od -An -tu1) == *" 0" ]] && exit; printf R; kill -SEGV $$'
  explores 3 --cluster "$ADDRESS"
  summary_has 'not complete' 'paths["cut"] == 1' '"the engine keeps dying" in cuts[0]["message"]'
}

test_a_local_cluster_stays_on_loopback_and_its_run_can_be_resumed() {
  sorting
  "$EVERYPATH" run program.c --out out --cluster local --jobs 2 --max-paths 20000 --tests new &
  python3 - $! <<'END'
import glob, os, sys, time
def listening(process):
    found = set()
    for task in glob.glob(f"/proc/{process}/task/*/children"):
        for child in open(task).read().split():
            sockets = {os.readlink(link)[8:-1] for link in glob.glob(f"/proc/{child}/fd/*")}
            rows = [line.split() for table in glob.glob("/proc/net/tcp*") for line in open(table)]
            found |= {row[1].split(":")[0] for row in rows if row[3] == "0A" and row[9] in sockets}
    return found
seen = set()
while os.path.exists(f"/proc/{sys.argv[1]}/exe"):
    try:
        seen |= listening(sys.argv[1])
    except OSError:
        pass
    time.sleep(0.05)
assert seen == {"0100007F"}, seen
END
  wait $! || (($? == 1))
  summary_has 'not complete' 'resumable' 'paths["completed"] + paths["failed"] == 20000'
  exits 1 "$EVERYPATH" resume out
  is_as_a_local_run --tests none
}

test_an_unreachable_scheduler_leaves_the_run_resumable() {
  many_paths 4
  # A port that is bound and not listened on refuses connections, and is nobody else's.
  exits 2 python3 - "$EVERYPATH" <<'END'
import os, socket, subprocess, sys
held = socket.socket()
held.bind(("127.0.0.1", 0))
command = [sys.argv[1], "run", "program.c", "--out", "out", "--cluster", "tcp://127.0.0.1:%d" % held.getsockname()[1]]
sys.exit(subprocess.run(command, env={**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}).returncode)
END
  says 'cannot reach the Dask scheduler at tcp://127.0.0.1:'
  exits 0 "$EVERYPATH" resume out
  summary_has complete 'len(files) == 16'
}

test_what_a_cluster_cannot_do_is_refused() {
  two_paths
  refuses 'leave out either --merge or --cluster' run program.c --cluster local --merge
  refuses 'one function at a time' run program.c --cluster local --function all
  refuses 'name a Python with --cluster-python' run program.c --cluster local --cluster-python ./none
}
