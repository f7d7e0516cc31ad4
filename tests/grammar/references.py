"""The languages of the test parsers. The learner never sees these."""

import string

Grammar = dict[str, list[str]]

DIGITS: Grammar = {"<digits>": ["<digit>", "<digit><digits>"], "<digit>": list(string.digits)}


def blanks(characters: str) -> Grammar:
    """`<_>` is optional, and `<s>` is not."""
    return {"<_>": ["", "<s>"], "<s>": ["<blank>", "<blank><s>"], "<blank>": list(characters)}


JSON: Grammar = {
    "<start>": ["<element>"],
    "<element>": ["<_><value><_>"],
    "<value>": ["{<_>}", "{<members>}", "[<_>]", "[<elements>]", "<string>", "<number>", "<word>"],
    "<word>": ["true", "false", "null"],
    "<members>": ["<member>", "<member>,<members>"],
    "<member>": ["<_><string><_>:<element>"],
    "<elements>": ["<element>", "<element>,<elements>"],
    "<string>": ['"<characters>"'],
    "<characters>": ["", "<plain><characters>", "<plain><characters>", "\\<escape><characters>"],
    "<plain>": [chr(code) for code in range(32, 127) if chr(code) not in '"\\'],
    "<escape>": [*'"\\/bfnrt', "u<hex><hex><hex><hex>"],
    "<hex>": list(string.hexdigits),
    "<number>": ["<integer><fraction><exponent>", "-<integer><fraction><exponent>"],
    "<integer>": ["<digit>", "<nonzero><digits>"],
    "<nonzero>": list("123456789"),
    "<fraction>": ["", ".<digits>"],
    "<exponent>": ["", "e<sign><digits>", "E<sign><digits>"],
    "<sign>": ["", "+", "-"],
    **DIGITS,
    **blanks(" \t\r\n"),
}

ARITHMETIC: Grammar = {
    "<start>": ["<expression>"],
    "<expression>": ["<_><operand><_>", "<_><operand><_><operator><expression>"],
    "<operator>": ["+", "-", "*", "/", "**"],
    "<operand>": ["<digits>", "<name>", "-<_><operand>", "(<expression>)", "<name><_>(<arguments>)"],
    "<arguments>": ["<expression>", "<expression>,<arguments>"],
    "<name>": ["<letter>", "<name><letter>", "<name><digit>"],
    "<letter>": list(string.ascii_lowercase),
    **DIGITS,
    **blanks(" \n"),
}

LISTS: Grammar = {
    "<start>": ["<datum>"],
    "<datum>": ["<letters>", "<digits>", "#nil", "'<datum>", "()", "(<data>)", "(<data>)"],
    "<data>": ["<datum>", "<datum><s><data>"],
    "<letters>": ["<letter>", "<letter><letters>"],
    "<letter>": list(string.ascii_lowercase),
    "<s>": [" ", " <s>"],
    **DIGITS,
}

# A blank is needed between two words. Comments are left out.
STATEMENTS: Grammar = {
    "<start>": ["<_><block><statement><_>"],
    "<block>": ["", "<simple><_><block>", "<compound><s><block>"],
    "<statement>": ["<simple>", "<compound>"],
    "<simple>": ["var<s><names><_>;", "<name><_>:=<_><expression><_>;", "return<_>;", "return<padded>;"],
    "<compound>": [
        "if<between>then<s><block>end",
        "if<between>then<s><block>else<s><block>end",
        "while<between>do<s><block>end",
    ],
    "<names>": ["<name>", "<name><_>,<_><names>"],
    "<padded>": ["<s><expression><_>", "<group><rest><_>"],
    "<between>": ["<s><expression><s>", "<group><rest><s>"],
    "<expression>": ["<operand><rest>"],
    "<rest>": ["", "", "<_><operator><_><expression>", "<s>and<s><expression>", "<s>and<group><rest>"],
    "<operand>": ["<name>", "<digits>", "<index>", "<group>", "not<s><operand>", "not<group>"],
    "<index>": ["<name><_>[<_><expression><_>]"],
    "<group>": ["(<_><expression><_>)"],
    "<operator>": list("<=+-*"),
    "<name>": ["<letter>", "<name><letter>", "<name><digit>"],
    "<letter>": list(string.ascii_lowercase + "_"),
    **DIGITS,
    **blanks(" \t\n"),
}

REFERENCES = {"json": JSON, "arithmetic": ARITHMETIC, "lists": LISTS, "statements": STATEMENTS}
# That reference leaves out some ways to do without a blank, such as `]then`.
TOKENS = {"statements": r"[a-z_][a-z0-9_]*|[0-9]+|:=|\S"}
