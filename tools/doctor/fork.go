package doctor

/*
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int fork_and_exit(void) {
  pid_t child = fork();
  if (child == 0) exit(0);
  int status = -1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}
*/
import "C"

import "fmt"

// forkAndExit returns the wait status of a child that only exits, with C's handlers and destructors. Go's own fork runs neither.
func forkAndExit() (int, error) {
	status, err := C.fork_and_exit()
	if status < 0 {
		return 0, fmt.Errorf("forking: %w", err)
	}
	return int(status), nil
}
