//go:build !android

package log

func writeToSystem(Level, string) {}
