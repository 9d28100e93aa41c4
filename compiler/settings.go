package compiler

import (
	"os"
	"path/filepath"

	"scoria/internal/cache"
	"scoria/internal/log"
	"scoria/internal/settings"
)

// ConfigFromSettings returns what the user's SCORIA_ settings ask for. It opens the cache.
func ConfigFromSettings() Config {
	config := Config{
		ClspvPath: settings.Clspv.Get(), DumpDir: settings.Dump.Get(),
		Cache: openCache(), Check: choice(settings.Verify) == "on",
	}
	if choice(settings.Compiler) == "clspv" {
		config.Backend = Clspv
	}
	return config
}

func choice(s *settings.Setting) string {
	value, err := s.Choice()
	if err != nil {
		log.Noticef("%v; ignoring it", err)
	}
	return value
}

// CacheDir returns the folder of the program cache, or "" if the cache is switched off.
func CacheDir() (string, error) {
	switch dir := settings.CacheDir.Get(); dir {
	case "off":
		return "", nil
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		return filepath.Join(base, "scoria"), nil
	default:
		return dir, nil
	}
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
