package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"scoria/compiler"
	"scoria/compiler/clspv"
	"scoria/internal/cache"
	"scoria/internal/settings"
	"scoria/tools/cl"
	"scoria/tools/icd"
)

// A Level says how much a check's outcome matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Warning Level = "warning" // Scoria works, but not for every program, or not at its best
	Problem Level = "problem"
)

// A Check is one fact about the installation.
type Check struct {
	Name   string `json:"name"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// NewCheck returns a check that is OK with detail if err is nil, and otherwise of the given level, with fix.
func NewCheck(name, detail string, err error, level Level, fix string) Check {
	if err != nil {
		return Check{name, level, err.Error(), fix}
	}
	return Check{Name: name, Level: OK, Detail: detail}
}

// CheckInstallation makes the checks that run no driver's code. The library is Scoria's, or "" if it is missing.
func CheckInstallation(library string) []Check {
	own := []Check{checkSettings(), checkCompiler(), checkCache()}
	// On Android, programs open the library itself.
	if runtime.GOOS == "android" {
		return own
	}
	return append([]Check{
		NewCheck("OpenCL loader", cl.SystemLoader, cl.Load(cl.SystemLoader), Warning,
			"Install the loader (Debian: ocl-icd-libopencl1), or start programs with 'scoria run'."),
		checkRegistration(library),
	}, own...)
}

// CheckLoader reports what the Vulkan loader complains of, such as a driver that it cannot load.
func CheckLoader(complaints []string) Check {
	var err error
	if len(complaints) > 0 {
		err = errors.New(strings.Join(complaints, "\n"))
	}
	return NewCheck("Vulkan loader", "no complaints", err, Warning,
		"If a device is missing, install its driver again, or correct the driver's manifest. Otherwise this is harmless.")
}

func checkRegistration(library string) Check {
	const name = "Registration"
	const fix = "Install Scoria ('sudo make install' or the package), or start programs with 'scoria run'."
	if chosen := os.Getenv("OCL_ICD_VENDORS"); sameFile(chosen, library) {
		return NewCheck(name, "OCL_ICD_VENDORS="+chosen, nil, OK, "")
	}
	err := fmt.Errorf("no .icd file in %s names Scoria", cmp.Or(os.Getenv("OCL_ICD_VENDORS"), icd.SystemVendors))
	for _, file := range icd.Registered() {
		registered, unreadable := icd.Resolve(file)
		if unreadable != nil || filepath.Base(registered) != icd.LibraryName {
			continue
		}
		if sameFile(registered, library) {
			return NewCheck(name, file, nil, OK, "")
		}
		err = fmt.Errorf("%s names %s, which is not this tool's library", file, registered)
	}
	return NewCheck(name, "", err, Warning, fix)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func checkSettings() Check {
	var errs []error
	detail := ""
	for _, setting := range settings.All() {
		if value := setting.Get(); value != "" {
			detail += fmt.Sprintf(" %s=%q", setting.Name, value)
		}
		if setting.Choices != nil {
			_, err := setting.Choice()
			errs = append(errs, err)
		}
	}
	return NewCheck("Settings", cmp.Or(detail, " none")[1:], errors.Join(errs...), Problem, "Correct the variable, or unset it.")
}

func checkCompiler() Check {
	const name = "Compilers"
	_, err := clspv.Find(settings.Clspv.Get())
	if chosen, _ := settings.Compiler.Choice(); err != nil && chosen != "clspv" && settings.Clspv.Get() == "" {
		return NewCheck(name, "built-in; clspv, which is optional, is not on PATH", nil, OK, "")
	}
	return NewCheck(name, "built-in, and "+cmp.Or(settings.Clspv.Get(), "clspv"), err, Problem,
		"Put clspv on PATH or name it in SCORIA_CLSPV; or unset SCORIA_COMPILER and SCORIA_CLSPV to use the built-in compiler.")
}

func checkCache() Check {
	dir, err := compiler.CacheDir()
	if dir != "" {
		_, err = cache.Open(dir, cache.DefaultLimit)
	}
	return NewCheck("Program cache", cmp.Or(dir, "off"), err, Warning,
		"Set SCORIA_CACHE_DIR to a folder that only you can write to. Until then every run compiles afresh.")
}
