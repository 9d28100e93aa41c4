// What comes after a C program: the kernel, which makes TORTURE_CALL.

#ifndef TORTURE_HOST
__kernel
#endif
void torture(__global unsigned *torture_words) {
  char *torture_arguments[2] = {0};
  torture_result = torture_words;
  int torture_code =
      __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(TORTURE_CALL), void), (TORTURE_CALL, 0), TORTURE_CALL);
  torture_words[0] = torture_code == 0 ? TORTURE_PASSED : TORTURE_FAILED;
}
