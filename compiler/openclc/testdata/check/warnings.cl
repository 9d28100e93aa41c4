// Warnings, and correct code that must have none.
void ba(int *p) { float *q = p; } // WARNING incompatible pointer types
void bb(const int *p) { int *q = p; } // WARNING discards qualifiers
void bc(int *p) { uint *q = p; } // WARNING different sign
void bd(int x) { x == 1; } // WARNING comparison result unused
void be(int x) { x + 1; } // WARNING expression result unused
void bf(int x) { if (x = 1) {} } // WARNING assignment as a condition
void bg(int x) { x = x / 0; } // WARNING division by zero
void bh(void) { int x[4]; x[7] = 0; } // WARNING array index 7
void bi(void) { char x = 1000; } // WARNING changes value from 1000 to -24
int *bj(void) { int x; return &x; } // WARNING address of stack memory
void bk(void) { float x = 1e99f; } // WARNING too large
int t(int x) { if (x) return 1; } // WARNING does not return a value
void u(void) { int x[1] = {1, 2}; } // WARNING excess elements
void v(void) { char x[1] = "long"; } // WARNING too long
void w(int x) { if (x); } // WARNING empty body
int x(int n) { for (;;) if (n--) return 1; }
int y(int n) { switch (n) { case 0: return 1; default: return 2; } }
int z(int n) { do { return n; } while (0); }
void ca(float x) { printf("%d", x); } // WARNING format specifies '%d'
void cb(float4 x) { printf("%f", x); } // WARNING argument has type 'float4'
void cc(int x) { printf("%d %d", x); } // WARNING more '%' conversions
void cd(int x) { printf("100%%", x); } // WARNING not used by format string
void ce(uchar2 x) { printf("%#6.2v2hhx %-4c %s %p", x, x.x, "", &x); }
void cf(int x) { printf("%y", x); } // WARNING invalid or incomplete conversion specifier
void cg(int x) { printf("%*.*f", x, x, 1.0f); }
