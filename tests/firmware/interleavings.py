"""Compares the outcomes of seeded programs with a walk that tries an interrupt before each access."""

import os
import random
import re
import subprocess
import sys
from functools import cache

VARIABLES, HANDLERS, BUDGET = 4, 2, 2


def statement(chance, may_mask):
    kind = chance.choice(["add", "add", "set", "copy", "skip", *(["all", "one"] if may_mask else [])])
    return kind, chance.randrange(VARIABLES), chance.randrange(VARIABLES), chance.randrange(2)


def as_c(statements):
    # The last variable is reached through a pointer.
    name = [*(f"v{index}" for index in range(VARIABLES - 1)), "(*far)"]
    forms = {
        "add": "{{ int seen = {b}; {a} = (seen + 1) % 4; }}",
        "set": "{a} = {bit} + 2;",
        "copy": "{a} = {b};",
        "skip": "if ({b} % 2) {a} = 0;",
        "all": "everypath_mask_all_interrupts({bit});",
        "one": "everypath_mask_interrupt(h{handler}, {bit});",
    }
    return " ".join(
        forms[kind].format(a=name[a], b=name[b], bit=bit, handler=a % HANDLERS)
        for kind, a, b, bit in statements
    )


def source(main, handlers, priorities):
    return f"""#include <everypath.h>
static int v0, v1, v2, *far;
{"".join(f"static void h{index}(void) {{ {as_c(body)} }}" for index, body in enumerate(handlers))}
int main(void) {{
  int v3 = 0;
  far = &v3;
  everypath_mask_all_interrupts(1);
  {"".join(f'everypath_interrupt(h{index}, {priority}, "h");' for index, priority in enumerate(priorities))}
  everypath_mask_all_interrupts(0);
  {as_c(main)}
  everypath_mask_all_interrupts(1);
  return v0 + 4 * v1 + 16 * v2 + 64 * v3;
}}
"""


def outcomes(main, handlers, priorities):
    """A state is the variables, the masks with that of all last, and the interrupts that are left."""

    def put(values, index, value):
        return (*values[:index], value, *values[index + 1 :])

    @cache
    def interrupted(state, level):
        values, masks, left = state
        reached = {state}
        for index, body in enumerate(handlers):
            if left and not masks[index] and not masks[-1] and priorities[index] < level:
                for after in run(body, {(values, masks, left - 1)}, priorities[index]):
                    reached |= interrupted(after, level)
        return reached

    def step(one, state, level):
        kind, a, b, bit = one
        values, masks, left = state
        if kind in ("all", "one"):
            return {(values, put(masks, HANDLERS if kind == "all" else a % HANDLERS, bit), left)}
        if kind == "skip" and values[b] % 2 == 0:
            return {state}
        value = {"add": (values[b] + 1) % 4, "set": bit + 2, "copy": values[b], "skip": 0}[kind]
        return {(put(values, a, value), masks, left) for values, masks, left in interrupted(state, level)}

    def run(statements, states, level):
        for one in statements:
            before = {later for state in states for later in interrupted(state, level)}
            states = {after for state in before for after in step(one, state, level)}
        return {later for state in states for later in interrupted(state, level)}

    start = ((0,) * VARIABLES, (0,) * (HANDLERS + 1), BUDGET)
    return {
        sum(value << 2 * index for index, value in enumerate(state[0])) for state in run(main, {start}, 9)
    }


def explored(everypath, jobs):
    command = [everypath, "run", "program.c", "--out", "out", f"--interrupts={BUDGET}", f"--jobs={jobs}"]
    subprocess.run([*command, "--require", "complete"], check=True, capture_output=True)
    listing = subprocess.run([everypath, "show", "out"], check=True, capture_output=True, text=True).stdout
    return {int(status) for status in re.findall(r"returns (\d+)", listing)}


for seed in range(int(os.environ.get("GENERATED_PROGRAMS", "20"))):
    chance = random.Random(seed)
    main = [statement(chance, True) for _ in range(6)]
    handlers = [[statement(chance, False) for _ in range(chance.randint(1, 2))] for _ in range(HANDLERS)]
    priorities = [chance.randrange(2) for _ in range(HANDLERS)]
    with open("program.c", "w") as file:
        file.write(source(main, handlers, priorities))
    found, expected = explored(sys.argv[1], 1 + seed % 2), outcomes(main, handlers, priorities)
    assert found == expected, (seed, found - expected, expected - found)
