// Each syntax error is reported once, and the parser finds the next. clang refuses this too, but skips more.
void a(void) {
  int x = 1 // ERROR expected ';'
  x = 2 // ERROR expected ';'
  x = (1 + ; // ERROR expected expression
  x = (1 + 2; // ERROR expected ')'
  int y = * ; // ERROR expected expression
  y = x;
  x = @; // ERROR unexpected character '@'
  x = uint; // ERROR unexpected type name
  thing z; // ERROR thing
}
struct s { int x int y; }; // ERROR expected ';'
void b(void) { int x[2] = {1, ; } // ERROR expected expression
void c(void) { void nested(void) {} } // ERROR not allowed here
} // ERROR extraneous closing '}'
void d(void) { undeclared = 1; } // ERROR undeclared
