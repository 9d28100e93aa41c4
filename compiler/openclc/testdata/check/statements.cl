// Statements and initialisers.
struct pair { int first, second; };
void a(void) { break; } // ERROR not in loop or switch
void b(int x) { switch (x) { case 1: continue; } } // ERROR not in loop
void c(void) { case 1:; } // ERROR not in switch
void d(int x) { switch (x) { case 1: case 1:; } } // ERROR duplicate case value '1'
void e(int x) { switch (x) { case 1 ... 5: case 3:; } } // ERROR duplicate case value
void f(int x) { switch (x) { default: default:; } } // ERROR multiple default labels
void g(int x) { switch (x) { case x:; } } // ERROR not an integer constant
void h(float x) { switch (x) {} } // ERROR integer type
void i(void) { goto nowhere; } // ERROR undeclared label 'nowhere'
void j(void) { twice: twice:; } // ERROR redefinition of 'twice'
void k(void) { return 1; } // ERROR should not return a value
int l(void) { return; } // ERROR should return a value
void m(void) { for (int i = 0; i < 1; i++) {} i = 1; } // ERROR address of function
void n(void) { int x[2] = 1; } // ERROR initializer list
void o(void) { int x[2] = {[2] = 1}; } // ERROR outside the bounds
void p(void) { struct pair x = {.third = 1}; } // ERROR does not refer to any field
void q(void) { struct pair x = {[0] = 1}; } // ERROR designator
void r(void) { struct pair x = 1; } // ERROR incompatible types
constant int s = ({ 1; }); // ERROR not allowed at file scope
