//go:build !android

package settings

func property(string) string { return "" }
