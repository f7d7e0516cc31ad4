/* A statement language whose parser is a table. */
%{
int yylex(void);
void yyerror(const char *message) { (void)message; }
%}
%token NAME NUMBER VAR IF THEN ELSE END WHILE DO RETURN ASSIGN AND NOT
%left AND
%precedence NOT
%left '<' '='
%left '+' '-'
%left '*'
%%
program: statement | program statement;
block: %empty | block statement;
statement: VAR names ';'
    | NAME ASSIGN expression ';'
    | IF expression THEN block END
    | IF expression THEN block ELSE block END
    | WHILE expression DO block END
    | RETURN expression ';'
    | RETURN ';';
names: NAME | names ',' NAME;
expression: NAME | NUMBER | NAME '[' expression ']' | '(' expression ')' | NOT expression
    | expression AND expression
    | expression '<' expression | expression '=' expression
    | expression '+' expression | expression '-' expression | expression '*' expression;
%%
int main(void) { return yyparse(); }
