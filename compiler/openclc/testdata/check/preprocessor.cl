// Directives.
#define // ERROR macro name missing
#define 1 // ERROR must be an identifier
#define defined // ERROR 'defined'
#define A(x, x) // ERROR duplicate macro parameter
#define B(x // ERROR missing ')'
#define C(x) #y // ERROR not followed by a macro parameter
#define D ## x // ERROR either end
#define E 1
#define E 1
#define E 2 // WARNING 'E' macro redefined
#define PAIR(a, b)
PAIR(1) // ERROR too few arguments
PAIR(1, 2, 3) // ERROR too many arguments
#define JOIN(a, b) a##b
constant int joined = 1 JOIN(+, -) 1; // ERROR pasting formed '+-'
#if // ERROR expected value
#endif
#if 1 / 0 // ERROR division by zero
#endif
#if 1.0 // ERROR floating point
#endif
#if (1 // ERROR expected ')'
#endif
#if 1 2 // ERROR binary operator
#endif
#if 0 && 1 / 0
#unknown don't mind
#else
#else // ERROR #else after #else
#endif extra // WARNING extra tokens
#endif // ERROR without #if
#unknown // ERROR invalid preprocessing directive
#error stop here // ERROR stop here
#warning take care // WARNING take care
#include // ERROR FILENAME
#pragma OPENCL EXTENSION cl_khr_unheard_of : enable // WARNING unsupported OpenCL extension
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmacro-redefined"
#define E 3
#pragma clang diagnostic error "-Wmacro-redefined"
#define E 4 // ERROR redefined
#pragma clang diagnostic pop
#define E 5 // WARNING redefined
#if 1 // ERROR unterminated conditional
