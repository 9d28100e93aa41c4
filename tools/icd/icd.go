// Package icd finds OpenCL drivers, and makes the system's loader use a chosen one.
package icd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	// LibraryName is the file name of Scoria's library.
	LibraryName = "libscoria.so"
	// AndroidName is its file name on Android, where programs open it in place of a loader.
	AndroidName = "libOpenCL.so"
	// DropInFolder lies beside the library, and holds links to it named libOpenCL.so and libOpenCL.so.1.
	DropInFolder = "drop-in"
	// SystemVendors is the folder where drivers register for all users.
	SystemVendors = "/etc/OpenCL/vendors"
)

// Scoria returns the library that belongs to the running tool: the one beside it in a build
// folder, or the one under the same prefix in an installation.
func Scoria() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(self)
	candidates := []string{filepath.Join(dir, LibraryName), filepath.Join(dir, "..", "lib", "scoria", LibraryName)}
	if runtime.GOOS == "android" {
		candidates = append(candidates, filepath.Join(dir, AndroidName))
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot find Scoria's library at %s", strings.Join(candidates, " or "))
}

// DropIn returns the folder in which the library has the loader's names, or "" if it has none.
func DropIn(library string) string {
	dir := filepath.Dir(library)
	if filepath.Base(library) != AndroidName {
		dir = filepath.Join(dir, DropInFolder)
	}
	if _, err := os.Stat(filepath.Join(dir, AndroidName)); err != nil {
		return ""
	}
	return dir
}

// Resolve returns the library that a driver's name stands for. The name is the path of a library
// or of an .icd file; an empty one means [Scoria].
func Resolve(name string) (string, error) {
	if name == "" {
		return Scoria()
	}
	if filepath.Ext(name) != ".icd" {
		if _, err := os.Stat(name); err != nil {
			return "", err
		}
		return filepath.Abs(name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	library, _, _ := strings.Cut(strings.TrimSpace(string(data)), "\n")
	if library == "" {
		return "", errors.New(name + " names no library")
	}
	return library, nil
}

// Registered returns the .icd files that the loader reads in this environment.
func Registered() []string {
	dir := os.Getenv("OCL_ICD_VENDORS")
	if filepath.Ext(dir) == ".icd" {
		return []string{dir}
	}
	if dir == "" {
		dir = SystemVendors
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read registers nothing
	var files []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".icd" {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// Only returns the environment variables under which a loader lists library and no other driver.
// ocl-icd takes a library in the first. The Khronos loader finds no folder there, and reads the second.
func Only(library string) []string {
	return []string{"OCL_ICD_VENDORS=" + library, "OCL_ICD_FILENAMES=" + library}
}

// Setenv sets variables given as "NAME=value".
func Setenv(variables []string) error {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
