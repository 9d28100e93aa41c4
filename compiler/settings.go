package compiler

import (
	"fmt"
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
			return androidCacheDir()
		}
		base, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		return filepath.Join(base, "scoria"), nil
	default:
		return dir, nil
	}
}

// androidCacheDir returns a folder in the application's own cache. No variable
// names that, but the process is named after the application's package.
func androidCacheDir() (string, error) {
	command, err := os.ReadFile("/proc/self/cmdline")
	if err != nil {
		return "", err
	}
	process, _, _ := strings.Cut(string(command), "\x00")
	name, _, _ := strings.Cut(process, ":")
	const idsPerUser = 100000
	dir := filepath.Join("/data/user", strconv.Itoa(os.Getuid()/idsPerUser), name, "cache")
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("the process is not an application, so SCORIA_CACHE_DIR must be set: %w", err)
	}
	return filepath.Join(dir, "scoria"), nil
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
