# shellcheck shell=bash
# `study train` and `study predict`, with stand-ins for a server and for Python. tests/models has the real ones.

dataset() { python3 "$TESTS/cli/predict/dataset.py" "${1:-one}" "${2:-two}" "${3:-three}"; }

# Starts predict/endpoint.py with these arguments, and sets $url.
serve() {
  [[ -e s ]] || dataset
  rm -f url requests.jsonl
  python3 "$TESTS/cli/predict/endpoint.py" "$@" >server.log 2>&1 &
  server=$!
  trap 'kill $server || true' EXIT
  until [[ -s url ]]; do kill -0 $server && sleep 0.05 || return 1; done
  url=$(<url)
}

# Takes the expected status, and flags.
asks() { exits "$1" "$EVERYPATH" study --study s predict --endpoint "$url" --model m/1 "${@:2}"; }

# Each Python expression holds of `requests`, the questions `asked`, and the `stored` records and `answers` by program.
holds() {
  python3 - "$@" <<'END'
import json, pathlib, sys, zlib
log = pathlib.Path("requests.jsonl")
requests = [json.loads(line) for line in log.open()] if log.exists() else []
asked = [request["messages"][-1]["content"] for request in requests]
stored = {path.stem: json.loads(path.read_text()) for path in pathlib.Path("s/predictions").glob("*/*.json")}
answers = {program: record["answer"] for program, record in stored.items()}
ordered = lambda turns: [{"role": turn["role"], "content": turn["content"]} for turn in turns]
crc = lambda turns: zlib.crc32(json.dumps(ordered(turns), separators=(",", ":"), ensure_ascii=False).encode())
for claim in sys.argv[1:]:
    assert eval(claim), (claim, requests, stored)
END
}

# Takes the expected status, and a step with its flags.
locally() { exits "$1" env PATH="$TESTS/cli/predict" EVERYPATH_CACHE=cache "$EVERYPATH" study --study s "${@:2}"; }

calls() { [[ $(grep -cx "$1" calls) == "$2" ]]; }

test_answers_are_stored_and_asked_once() {
  dataset one $'"é"\t\\\n' three
  serve
  asks 0
  holds 'len(asked) == 3' 'answers == {id: "about " + text for id, text in zip("abc", asked)}' \
    '[stored[id]["question"] for id in "abc"] == [crc(request["messages"]) for request in requests]' \
    '[turn["role"] for turn in requests[0]["messages"]] == ["system", "user"]' \
    '[requests[0][name] for name in ["model", "temperature", "max_tokens"]] == ["m/1", 0, 512]' \
    '[stored["a"][name] for name in ["program", "dataset", "model", "tuned"]] == ["a", "plain", "m/1", False]'
  asks 0
  says '0 new, 3 stored before'
  dataset one changed three
  echo '{' >"$(echo s/predictions/*)/c.json"
  asks 0
  holds 'asked[3:] == ["changed", "three"]' 'answers["b"] == "about changed"'
  rm -r s/predictions
  url=$url/chat/completions/ asks 0 --tuned
  holds 'stored["a"]["tuned"]' 'requests[-1]["path"] == "/v1/chat/completions"'
}

test_answers_under_other_settings_are_not_mixed() {
  serve answer answer answer 401 answer 401
  asks 0
  asks 2 --max-answer-tokens 9
  holds 'len(stored) == 3'
  asks 2 --max-answer-tokens 9
  holds 'list(stored) == ["a"]' 'requests[-1]["max_tokens"] == 9'
}

test_passing_faults_are_retried() {
  serve 500 502 wait:0 answer drop wait-until:-5 answer wait:2
  asks 0
  says 'trying again in 1 s' 'trying again in 2 s' 'trying again in 0 s'
  holds 'asked == ["one"] * 4 + ["two"] * 3 + ["three"] * 2' 'len(stored) == 3' \
    'requests[-1]["time"] - requests[-2]["time"] >= 2'
}

test_retries_come_to_an_end() {
  serve wait:0 wait:0 wait:0 wait:86400 hang hang
  asks 2 --retries 2
  says '429 Too Many Requests' '0 of 3 answers are stored'
  asks 2
  says 'asks to wait 86400 s'
  holds 'len(asked) == 4'
  asks 2 --timeout 1 --retries 1
  says 'no answer within --timeout; trying again'
  [[ -z $(ls s/predictions) ]]
}

test_a_dead_endpoint_loses_no_answer() {
  serve answer die
  asks 2 --retries 1
  says 'cannot reach 127.0.0.1' '1 of 3 answers are stored. The same command asks only for the rest.'
  port=${url##*:}
  MOCK_PORT=${port%/v1} serve
  asks 0
  holds 'asked == ["two", "three"]' 'len(stored) == 3'
}

test_malformed_replies_are_not_stored_and_stop_nothing() {
  serve 'body:<html>' 'body:{"choices":[]}' 'content:"nonsense"' huge 'complain:too long' \
    content:7 500 content:null 'content:[{"type":"text","text":"in "},{"type":"text","text":"parts"}]'
  asks 2
  says "a: the endpoint's reply is not a chat completion (<html>)" 'did not answer 2 of the questions'
  asks 2
  says 'over 16 MiB' '400 Bad Request (too long)'
  asks 2 --retries 0
  holds 'answers == {"c": "nonsense"}'
  asks 0
  holds 'answers == {"a": "", "b": "in parts", "c": "nonsense"}'
}

test_settings_that_a_model_refuses_are_changed() {
  serve "complain:Unsupported parameter: use 'max_completion_tokens'" "complain:Unsupported value: 'temperature'"
  asks 0
  says 'may not repeat'
  holds 'len(asked) == 5' 'requests[-1]["max_completion_tokens"] == 512' \
    'not {"max_tokens", "temperature"} & set(requests[-1])'
}

test_the_key_goes_only_to_the_endpoint() {
  serve 401 401 404 redirect 400 echo 503
  OPENAI_API_KEY=other asks 2
  says 'put a key in EVERYPATH_API_KEY'
  export EVERYPATH_API_KEY=$'sk-very-secret\r\n'
  for expected in 'check the key' 'no luck with Bearer [key]' '307 Temporary Redirect' '2 of 3 answers'; do
    asks 2
    says "$expected"
    never_says very-secret
    never_says $'\e'
  done
  holds 'requests[0]["key"] is None' '{request["key"] for request in requests[1:]} == {"Bearer sk-very-secret"}' \
    '{request["path"] for request in requests} == {"/v1/chat/completions"}' 'answers["b"] == "Bearer [key]"'
  if grep -r very-secret s; then return 1; fi
  EVERYPATH_API_KEY='very secret' asks 2
  says 'set it to the key alone'
  url=${url/'//'/'//me:very-secret@'} asks 2
  says 'takes no user name or password'
  never_says very-secret
}

test_certificates_are_checked() {
  local new=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
  "${new[@]}" -subj /CN=authority -keyout authority.key -out authority.pem
  "${new[@]}" -subj /CN=server -keyout server.key -out server.pem -CA authority.pem -CAkey authority.key \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
  serve
  asks 2
  says 'no secure connection'
  holds 'not asked'
  SSL_CERT_FILE=authority.pem asks 0
}

test_bad_input_is_refused() {
  local study=(study --study s)
  refuses 'make one with' "${study[@]}" train
  dataset
  refuses 'give --dataset one of: plain' "${study[@]}" predict --dataset ../datasets/plain
  refuses 'has no trained model' "${study[@]}" predict
  refuses 'is not a folder' "${study[@]}" train --model ./missing
  for url in '' 127.0.0.1:1/v1 ftp://127.0.0.1 http://127.0.0.1:port/v1; do
    refuses 'starts with http://' "${study[@]}" predict --model m --endpoint "$url"
  done
  sed -i 2d s/datasets/plain/test.jsonl
  refuses 'does not have the programs' "${study[@]}" predict --model m
  echo '{"messages":[]}' >>s/datasets/plain/train.jsonl
  refuses 'line 2 of' "${study[@]}" train
}

test_datasets_work_as_editors_save_them() {
  serve
  asks 0
  sed -i -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r\n\r/' s/datasets/plain/test.jsonl
  asks 0
  says '0 new'
}

test_the_environment_is_made_once_and_whole() {
  dataset
  for fault in 'version:need Python 3.11' 'ensurepip:python3-venv' 'install:cannot install'; do
    touch "fail-${fault%%:*}"
    locally 2 train
    says "${fault#*:}"
    rm fail-*
  done
  # The installer outlives the process that started it, and the next must wait for it.
  rm calls
  touch hold-install
  trap 'rm -f hold-install' EXIT
  local start=(env PATH="$TESTS/cli/predict" EVERYPATH_CACHE=cache "$EVERYPATH" study --study s predict --model)
  "${start[@]}" killed >killed.log 2>&1 &
  until grep -sq install calls; do sleep 0.05; done
  kill -KILL $!
  "${start[@]}" first >first.log 2>&1 &
  first=$!
  "${start[@]}" second >second.log 2>&1 &
  until grep -sq Waiting first.log && grep -sq Waiting second.log; do calls venv 1 && sleep 0.05 || return 1; done
  locally 2 predict --model first
  says 'another everypath is writing'
  rm hold-install
  wait $first
  wait $!
  locally 0 train
  calls install 2
}

test_a_retrained_model_is_asked_again() {
  dataset
  EVERYPATH_API_KEY=secret locally 0 train
  grep -x 'key: none' job
  locally 0 train
  calls train 1
  touch fail-answer
  locally 2 predict
  says '1 of 3 answers are stored'
  rm fail-answer
  locally 0 predict
  says '2 new'
  if grep 'the truth' job; then return 1; fi
  locally 0 predict --untuned
  grep '"adapter":null' job

  touch fail-train
  locally 2 train --epochs 3
  locally 0 predict
  says '0 new'
  rm fail-train
  locally 0 train --epochs 3
  locally 0 predict
  says '3 new'
  locally 0 predict --untuned
  says '0 new'
  sed -i s/trained/one/ s/datasets/plain/train.jsonl
  locally 2 predict
  says 'the dataset has changed since the training'
}

test_stored_formats_are_read() {
  dataset
  cp -r "$TESTS"/cli/predict/stored/* s
  locally 0 train --model org/model
  says 'already trained'
  locally 0 predict
  says '2 new, 1 stored before'
  sed -i 's/"format": 1/"format": 2/' s/models/plain/training.json
  locally 2 predict
  says 'it has format 2'
}
