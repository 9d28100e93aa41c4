// Docgen writes docs/settings.md from the declarations of the settings,
// features and profiles.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"strings"
	"text/template"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/internal/settings"
)

//go:generate go run .

const output = "../../docs/settings.md"

//go:embed settings.md.tmpl
var text string

func codeList(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

func render() ([]byte, error) {
	t, err := template.New("").Funcs(template.FuncMap{"codeList": codeList}).Parse(text)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, struct {
		Settings []*settings.Setting
		Features []backend.Feature
		Profiles []vk.Profile
	}{settings.All(), vk.Features(), vk.Profiles()})
	return page.Bytes(), err
}

func main() {
	page, err := render()
	if err == nil {
		err = os.WriteFile(output, page, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "docgen:", err)
		os.Exit(1)
	}
}
