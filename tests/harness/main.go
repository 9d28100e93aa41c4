// Package harness sets up the end-to-end tests. They drive libscoria.so through the
// system's OpenCL loader, on a real Vulkan driver, under the Vulkan validation layers.
//
// The library is $SCORIA_TEST_LIBRARY, else libscoria.so beside the test binary, else the one that
// `make lib` builds. Go's test cache cannot see the library change, so run the tests with -count=1.
//
// On a machine without a loader the library is opened directly; without the layers the tests run
// unvalidated and say so; without a C compiler the tests with a C host are skipped.
package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"scoria/tools/cl"
	"scoria/tools/icd"
)

const libraryVariable = "SCORIA_TEST_LIBRARY"

var harness struct {
	library string
	layers  *layerLog // nil in a child, whose parent is listening
}

// Main is the body of TestMain. It prepares the process, runs the tests and exits.
func Main(m *testing.M) {
	status, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		status = 1
	}
	os.Exit(status)
}

// Library returns the absolute path of the library under test.
func Library() string { return harness.library }

func run(m *testing.M) (status int, err error) {
	if harness.library, err = findLibrary(); err != nil {
		return 0, err
	}
	if os.Getenv(childVariable) == "" {
		dir, err := os.MkdirTemp("", "scoria-test-")
		if err != nil {
			return 0, err
		}
		defer os.RemoveAll(dir)
		if err := isolate(dir); err != nil {
			return 0, err
		}
	}
	if cl.Load(cl.SystemLoader) != nil {
		fmt.Println("no OpenCL loader: opening the library directly")
		if err := cl.Load(harness.library); err != nil {
			return 0, err
		}
	}
	return m.Run(), harness.layers.verdict()
}

// isolate makes this process and its children see only the library, with a cache and a layer log in dir,
// and makes the compiler check its own work.
func isolate(dir string) (err error) {
	if harness.layers, err = enableLayers(dir); err != nil {
		return err
	}
	return icd.Setenv(append(icd.Only(harness.library),
		libraryVariable+"="+harness.library, "SCORIA_CACHE_DIR="+filepath.Join(dir, "cache"), "SCORIA_VERIFY=on"))
}

func findLibrary() (string, error) {
	if path := os.Getenv(libraryVariable); path != "" {
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("%s: %w", libraryVariable, err)
		}
		return filepath.Abs(path)
	}
	if beside, err := icd.Scoria(); err == nil {
		return beside, nil
	}
	root, err := Root()
	if err != nil {
		return "", fmt.Errorf("no library to test: set %s (%w)", libraryVariable, err)
	}
	if output, err := exec.Command("make", "-s", "-C", root, "lib").CombinedOutput(); err != nil {
		return "", fmt.Errorf("make lib: %w\n%s", err, output)
	}
	return filepath.Join(root, "build", icd.LibraryName), nil
}

// Root returns the top folder of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for !exists(filepath.Join(dir, "go.mod")) {
		if dir == filepath.Dir(dir) {
			return "", errors.New("not inside a checkout")
		}
		dir = filepath.Dir(dir)
	}
	return dir, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
