package compiler

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"scoria/internal/cache"
	"scoria/internal/log"
	"scoria/internal/settings"
)

// ConfigFromSettings returns what the user's SCORIA_ settings ask for. It opens the cache.
func ConfigFromSettings() Config {
	config := Config{
		ClspvPath: settings.Clspv.Get(), DumpDir: settings.Dump.Get(),
		Extensions: ParseExtensionChoices(settings.Extensions.Get()),
		Cache:      openCache(), Check: log.Choice(settings.Verify) == "on",
	}
	if log.Choice(settings.Compiler) == "clspv" {
		config.Backend = Clspv
	}
	return config
}

// CacheDir returns the folder of the program cache, or "" if the cache is switched off.
func CacheDir() (string, error) {
	switch dir := settings.CacheDir.Get(); dir {
	case "off":
		return "", nil
	case "":
		if runtime.GOOS == "android" {
			return androidCacheDir("/")
		}
		return userCacheDir()
	default:
		return dir, nil
	}
}

// androidCacheDir returns a folder in an application's own cache, and for any other process the usual one.
// No variable names the former, but the process is named after the application's package.
func androidCacheDir(root string) (string, error) {
	const idsPerUser = 100000
	// A process that cannot be named is no application.
	command, _ := os.ReadFile(filepath.Join(root, "proc/self/cmdline"))
	process, _, _ := strings.Cut(string(command), "\x00")
	name, _, _ := strings.Cut(process, ":")
	own := filepath.Join(root, "data/user", strconv.Itoa(os.Getuid()/idsPerUser), name, "cache")
	if _, err := os.Stat(own); err == nil {
		return filepath.Join(own, "scoria"), nil
	}
	// The home of adb's shell is the root, which nobody can write to. Its temporary folder is its alone.
	if home := os.Getenv("HOME"); (home == "" || home == "/") && os.Getenv("XDG_CACHE_HOME") == "" {
		return filepath.Join(os.TempDir(), ".cache", "scoria"), nil
	}
	return userCacheDir()
}

func userCacheDir() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(base, "scoria"), nil
}

func openCache() (c *cache.Cache) {
	dir, err := CacheDir()
	if dir != "" {
		c, err = cache.Open(dir, cache.DefaultLimit)
	}
	if err != nil {
		log.Warnf("programs are not cached: %v", err)
	}
	return c
}
