/* From the text of a regular expression to its tree, in each of GNU's syntaxes. */
#include "regex.h"

enum { MOST_REPEATS = 0x7fff, NO_NUMBER = -1, BAD_NUMBER = -2 };

enum token_kind {
    END, ORDINARY, LONE_BACKSLASH, BAR, STAR, PLUS, QUESTION, INTERVAL_START, INTERVAL_END, OPENING,
    CLOSING, LIST, DOT, ANCHOR_TOKEN, REFERENCE_TOKEN, CLASS_TOKEN,
};

struct token {
    enum token_kind kind;
    /* Concrete unless the token is ordinary. */
    int byte;
    int length;
    enum anchor anchor;
};

struct parser {
    struct pattern_reader *reader;
    unsigned long syntax;
    struct token token;
    int depth;
    /* A bit for each group that a reference may name here. */
    unsigned closed_groups;
};

/* What a byte means when it is escaped, and when it is not. Context can still make it ordinary. */
static enum token_kind meaning(int byte, int escaped, unsigned long syntax) {
    int plain = !escaped, operators = !(syntax & LIMITED_OPERATORS);
    int gnu = escaped && !(syntax & NO_GNU_OPERATORS);
    switch (byte) {
    case '|':
        return operators && plain == !!(syntax & PLAIN_BAR) ? BAR : ORDINARY;
    case '+': case '?':
        return operators && escaped == !!(syntax & ESCAPED_PLUS) ? (byte == '+' ? PLUS : QUESTION) : ORDINARY;
    case '(': case ')':
        return plain == !!(syntax & PLAIN_PARENTHESES) ? (byte == '(' ? OPENING : CLOSING) : ORDINARY;
    case '{': case '}':
        if (!(syntax & INTERVALS) || plain != !!(syntax & PLAIN_BRACES))
            return ORDINARY;
        return byte == '{' ? INTERVAL_START : INTERVAL_END;
    case '\n':
        return plain && syntax & NEWLINE_SEPARATES ? BAR : ORDINARY;
    case '*':
        return plain ? STAR : ORDINARY;
    case '[':
        return plain ? LIST : ORDINARY;
    case '.':
        return plain ? DOT : ORDINARY;
    case '^': case '$':
        return plain ? ANCHOR_TOKEN : ORDINARY;
    case '`': case '\'': case '<': case '>': case 'b': case 'B':
        return gnu ? ANCHOR_TOKEN : ORDINARY;
    case 'w': case 'W': case 's': case 'S':
        return gnu ? CLASS_TOKEN : ORDINARY;
    case '1' ... '9':
        return escaped && !(syntax & NO_REFERENCES) ? REFERENCE_TOKEN : ORDINARY;
    default:
        return ORDINARY;
    }
}

/* All the ordinary values of a symbolic byte share one path. */
static struct token classify(int byte, int escaped, unsigned long syntax) {
    struct token token = {ORDINARY, byte, 1 + escaped};
    if (is_symbolic_int(byte)) {
        int special = 0;
        for (const char *cursor = "|+?(){}\n*[.^$`'<>bBwWsS123456789"; *cursor; cursor++)
            if (meaning(*cursor, escaped, syntax) != ORDINARY)
                special |= byte == *cursor;
        if (!special)
            return token;
        token.byte = fork_on_value(byte, 0, 127);
    }
    token.kind = meaning(token.byte, escaped, syntax);
    if (token.kind == ANCHOR_TOKEN)
        while ("^$`'<>bB"[token.anchor] != token.byte)
            token.anchor++;
    return token;
}

static struct token token_without_context(const struct parser *parser, size_t position) {
    const struct pattern_reader *reader = parser->reader;
    if (position == reader->length)
        return (struct token){END};
    int byte = regex_fold(reader->regex, reader->text[position]);
    if (byte != '\\')
        return classify(byte, 0, parser->syntax);
    if (position + 1 == reader->length)
        return (struct token){LONE_BACKSLASH, '\\', 1};
    /* glibc does not fold an escaped byte. */
    return classify(reader->text[position + 1], 1, parser->syntax);
}

static int is_anchor_here(const struct parser *parser, enum anchor anchor, unsigned long syntax) {
    size_t position = parser->reader->position;
    if (syntax & ANCHORS_ANYWHERE || anchor > LINE_END)
        return 1;
    if (anchor == LINE_START)
        return position == 0 || syntax & CARET_ANCHORS ||
               (syntax & NEWLINE_SEPARATES && parser->reader->text[position - 1] == '\n');
    enum token_kind after = token_without_context(parser, position + 1).kind;
    return after == END || after == BAR || after == CLOSING;
}

static void advance_with(struct parser *parser, unsigned long more_syntax) {
    struct token token = token_without_context(parser, parser->reader->position);
    if (token.kind == ANCHOR_TOKEN && !is_anchor_here(parser, token.anchor, parser->syntax | more_syntax))
        token.kind = ORDINARY;
    parser->reader->position += token.length;
    parser->token = token;
}

static void advance(struct parser *parser) {
    advance_with(parser, 0);
}

static int refuse(struct parser *parser, enum regex_status status) {
    if (!parser->reader->status)
        parser->reader->status = status;
    return EMPTY;
}

static int add_node(struct parser *parser, struct node node) {
    struct tree *tree = &parser->reader->tree;
    tree->nodes = regex_grow(tree->nodes, tree->node_count, sizeof node);
    tree->nodes[tree->node_count] = node;
    return tree->node_count++;
}

static int is_comma(const struct token *token) {
    return token->kind == ORDINARY && token->byte == ',';
}

static int parse_number(struct parser *parser) {
    for (int number = NO_NUMBER;;) {
        advance(parser);
        const struct token *token = &parser->token;
        if (token->kind == END)
            return BAD_NUMBER;
        if (token->kind == INTERVAL_END || is_comma(token))
            return number;
        if (number == BAD_NUMBER || token->kind != ORDINARY || !IS_DIGIT(token->byte)) {
            number = BAD_NUMBER;
        } else {
            number = (number == NO_NUMBER ? 0 : number * 10) + fork_on_value(token->byte, '0', '9') - '0';
            number = number > MOST_REPEATS ? MOST_REPEATS + 1 : number;
        }
    }
}

static enum regex_status parse_interval(struct parser *parser, int *least, int *most) {
    *most = *least = parse_number(parser);
    if (*least != BAD_NUMBER && is_comma(&parser->token)) {
        *least = *least == NO_NUMBER ? 0 : *least;
        *most = parse_number(parser);
    }
    if (*most == BAD_NUMBER)
        return parser->token.kind == END ? OPEN_BRACE : BAD_INTERVAL;
    if (*least == NO_NUMBER || (*most != UNBOUNDED && *least > *most) || parser->token.kind != INTERVAL_END)
        return BAD_INTERVAL;
    return *least > MOST_REPEATS || *most > MOST_REPEATS ? TOO_BIG : SUCCESS;
}

static int parse_repeat(struct parser *parser, int body) {
    struct token first = parser->token;
    int least = first.kind == PLUS, most = first.kind == QUESTION ? 1 : UNBOUNDED;
    if (first.kind == INTERVAL_START) {
        size_t position = parser->reader->position;
        enum regex_status status = parse_interval(parser, &least, &most);
        if (most == BAD_NUMBER && parser->syntax & BAD_INTERVAL_ORDINARY) {
            parser->reader->position = position;
            parser->token = first;
            parser->token.kind = ORDINARY;
            return body;
        }
        if (status)
            return refuse(parser, status);
    }
    advance(parser);
    if (body == EMPTY || most == 0)
        return EMPTY;
    return add_node(parser, (struct node){REPEAT, least, body, .most = most});
}

static int parse_choice(struct parser *parser);

static int parse_group(struct parser *parser) {
    int number = ++parser->reader->regex->group_count;
    advance_with(parser, CARET_ANCHORS);
    parser->depth++;
    int body = parse_choice(parser);
    parser->depth--;
    if (parser->token.kind != CLOSING)
        return refuse(parser, OPEN_PARENTHESIS);
    if (number <= 9)
        parser->closed_groups |= 1 << number;
    return add_node(parser, (struct node){GROUP, number, body});
}

static int parse_set(struct parser *parser) {
    struct tree *tree = &parser->reader->tree;
    int first = tree->member_count, byte = parser->token.byte;
    enum operation operation = NEGATED_SET;
    if (parser->token.kind == LIST) {
        operation = regex_parse_list(parser->reader);
    } else if (parser->token.kind == DOT) {
        if (!(parser->syntax & DOT_TAKES_NEWLINE))
            regex_add_member(tree, (struct member){'\n', '\n'});
        regex_add_member(tree, (struct member){0, parser->syntax & DOT_REFUSES_NULL ? 0 : -1});
    } else {
        int word = TO_LOWER(byte) == 'w';
        regex_add_member(tree, (struct member){.class = class_named(word ? "alnum" : "space")});
        if (word)
            regex_add_member(tree, (struct member){'_', '_'});
        operation = IS_UPPER(byte) ? NEGATED_SET : SET;
    }
    if (parser->reader->status)
        return EMPTY;
    tree->members[tree->member_count - 1].is_last = 1;
    return add_node(parser, (struct node){operation, first});
}

static int is_repeat(enum token_kind kind) {
    return kind == STAR || kind == PLUS || kind == QUESTION || kind == INTERVAL_START;
}

/* Leaves the atom's last token as the current one. */
static int parse_atom(struct parser *parser) {
    struct token token = parser->token;
    switch (token.kind) {
    case OPENING:
        return parse_group(parser);
    case LIST: case DOT: case CLASS_TOKEN:
        return parse_set(parser);
    case LONE_BACKSLASH:
        return refuse(parser, TRAILING_BACKSLASH);
    case REFERENCE_TOKEN:
        if (!(parser->closed_groups >> (token.byte - '0') & 1))
            return refuse(parser, BAD_REFERENCE);
        return add_node(parser, (struct node){REFERENCE, token.byte - '0'});
    default:
        if (token.kind == CLOSING && !(parser->syntax & LONE_PARENTHESIS_ORDINARY))
            return refuse(parser, LONE_PARENTHESIS);
        return add_node(parser, (struct node){BYTE, token.byte});
    }
}

static int parse_piece(struct parser *parser) {
    unsigned long syntax = parser->syntax;
    const struct token *token = &parser->token;
    while (is_repeat(token->kind)) {
        if (syntax & LEADING_REPEAT_INVALID || (token->kind == INTERVAL_START && syntax & DOUBLE_REPEAT_INVALID))
            return refuse(parser, BAD_REPEAT);
        if (!(syntax & REPEATS_ANYWHERE))
            break;
        advance(parser);
    }
    if (token->kind == END || token->kind == BAR)
        return EMPTY;
    if (token->kind == ANCHOR_TOKEN) {
        int anchor = add_node(parser, (struct node){ANCHOR, token->anchor});
        advance(parser);
        return anchor;
    }
    int piece = parse_atom(parser);
    if (!parser->reader->status)
        advance(parser);
    while (!parser->reader->status && is_repeat(token->kind)) {
        piece = parse_repeat(parser, piece);
        if (syntax & DOUBLE_REPEAT_INVALID && (token->kind == STAR || token->kind == INTERVAL_START))
            return refuse(parser, BAD_REPEAT);
    }
    return piece;
}

static int parse_sequence(struct parser *parser) {
    int sequence = EMPTY;
    for (;;) {
        enum token_kind kind = parser->token.kind;
        if (parser->reader->status || kind == END || kind == BAR || (kind == CLOSING && parser->depth))
            return sequence;
        int piece = parse_piece(parser);
        if (sequence == EMPTY)
            sequence = piece;
        else if (piece != EMPTY)
            sequence = add_node(parser, (struct node){SEQUENCE, 0, sequence, piece});
    }
}

static int parse_choice(struct parser *parser) {
    unsigned closed_before = parser->closed_groups;
    int choice = parse_sequence(parser);
    while (!parser->reader->status && parser->token.kind == BAR) {
        unsigned closed_by_others = parser->closed_groups;
        parser->closed_groups = closed_before;
        advance_with(parser, CARET_ANCHORS);
        choice = add_node(parser, (struct node){CHOICE, 0, choice, parse_sequence(parser)});
        parser->closed_groups |= closed_by_others;
    }
    return choice;
}

void regex_parse(struct pattern_reader *reader) {
    struct parser parser = {reader, reader->regex->syntax};
    advance(&parser);
    reader->tree.root = parse_choice(&parser);
}
