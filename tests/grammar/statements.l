%option noyywrap nounput noinput never-interactive
%{
#include "statements.h"
%}
%%
var return VAR;
if return IF;
then return THEN;
else return ELSE;
end return END;
while return WHILE;
do return DO;
return return RETURN;
and return AND;
not return NOT;
":=" return ASSIGN;
[a-z_][a-z0-9_]* return NAME;
[0-9]+ return NUMBER;
[ \t\n]+ ;
"#".* ;
. return (unsigned char)yytext[0];
