// The main function of a program's build for the host.

#include <stdio.h>
#include <stdlib.h>

void torture(unsigned *result);

void torture_stop(unsigned status, unsigned checksum) {
  if (status == 1) printf("torture passed %u\n", checksum);
  exit(0);
}

int main(void) {
  unsigned result[2] = {0};
  torture(result);
  torture_stop(result[0], result[1]);
}
