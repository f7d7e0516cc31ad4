"""Prints a seeded class of random methods, for which the engine's output is compared with the JVM's."""

import os
import random

TYPES = ("int", "long", "byte", "short", "char")
EDGES = (0, 1, -1, 2, 7, 31, 32, 33, 63, 64, 127, 128, 255, 65535, 2**31 - 1, -(2**31))
FACTORS = ("1e10", "0.3f", "-1e30f", "(0.0 / 0)")
OPERATORS = "+ - * / % & | ^ << >> >>>".split()


def place(chance, depth):
    kind = chance.choice(TYPES)
    index = f"(int) {number(chance, depth - 1)} % 3" if depth > 0 else "1"
    return chance.choice([f"{kind}1", f"{kind}2", f"{kind}s[{index}]", f"self.{kind}Field", f"{kind}Static"])


def number(chance, depth):
    if depth <= 0:
        return chance.choice(
            [f"({chance.choice(EDGES)})", f"({chance.choice(EDGES)}L)", place(chance, 0), place(chance, 0)]
        )
    a, b, op = number(chance, depth - 1), number(chance, depth - 1), chance.choice(OPERATORS)
    forms = [
        f"({a} {op} {b})",
        f"({a} {op} {b})",
        f"(({chance.choice(TYPES)}) {a})",
        f"({chance.choice('-~')}{a})",
        f"({place(chance, depth)} {op}= {a})",
        f"({place(chance, depth)}{chance.choice(['++', '--'])})",
        f"({condition(chance, depth - 1)} ? {a} : {b})",
        f"Math.max({a}, {b})",
        f"pick({a}, (int) {b})",
        f"(({chance.choice(TYPES)}) ({chance.choice(EDGES)} * {chance.choice(FACTORS)}))",
    ]
    return chance.choice(forms)


def condition(chance, depth):
    test = f"({number(chance, depth)} {chance.choice('< <= == != > >='.split())} {number(chance, depth)})"
    return (
        test if depth <= 0 else f"({test} {chance.choice(['&&', '||', '^'])} {condition(chance, depth - 1)})"
    )


def statement(chance, depth):
    plain = f"{place(chance, 1)} {chance.choice(OPERATORS)}= {number(chance, 2)};"
    if depth == 0:
        return plain
    a, b, c = (statement(chance, depth - 1) for _ in range(3))
    forms = [
        f"if ({condition(chance, 1)}) {{ {a} }} else {{ {b} }}",
        f"for (int i{depth} = 0; i{depth} < 2; i{depth}++) {{ {a} if ({condition(chance, 0)}) break; {b} }}",
        f"try {{ {a} {b} }} catch (ArithmeticException e{depth}) {{ {c} }} finally {{ {plain} }}",
        f"switch ((int) {number(chance, 1)}) {{ case 0: {a} case -1: {b} break; case 127: default: {c} }}",
    ]
    return chance.choice(forms)


def method(seed):
    chance = random.Random(seed)
    locals_ = (
        f'{kind} {kind}1 = any{kind.title()}("{kind}"), {kind}2 = 3; {kind}[] {kind}s = {{1, {kind}1, 2}};'
        for kind in TYPES
    )
    body = (
        f"try {{ {statement(chance, 2)} }} catch (RuntimeException e) {{ System.out.println(e); }}"
        for _ in range(2)
    )
    shown = (
        f'+{kind}1 + " " + +{kind}2 + " " + +{kind}s[1] + " " + (self.{kind}Field ^ {kind}Static)'
        for kind in TYPES
    )
    lines = [
        *locals_,
        "Random self = new Random();",
        *body,
        *(f"System.out.println({text});" for text in shown),
    ]
    return f"public static void seed{seed}() {{\n" + "\n".join(lines) + "\n}"


print("import static everypath.Everypath.*;\npublic class Random {")
print(*(f"{kind} {kind}Field = 5; static {kind} {kind}Static = 9;" for kind in TYPES))
print("static long pick(long a, int b) { return b == 2 ? a / (b - 2) : a + b; }")
print(*(method(seed) for seed in range(int(os.environ.get("GENERATED_PROGRAMS", "10")))), "}", sep="\n")
