// Docgen writes docs/settings.md and docs/profiles.md from the declarations of the settings,
// features and profiles.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"strings"
	"text/template"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/profile"
	"scoria/internal/settings"
)

//go:generate go run .

const folder = "../../docs/"

var pages = []string{"settings.md", "profiles.md"}

//go:embed *.md.tmpl
var templates embed.FS

func codeList(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

func profiles() (list []*profile.Profile, err error) {
	for _, name := range profile.Names() {
		p, err := profile.Find(name)
		if err != nil {
			return nil, err
		}
		list = append(list, p)
	}
	return list, nil
}

func render(name string) ([]byte, error) {
	functions := template.FuncMap{"codeList": codeList, "profiles": profiles, "lacks": lacks}
	t, err := template.New(name+".tmpl").Funcs(functions).ParseFS(templates, name+".tmpl")
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, struct {
		Settings     []*settings.Setting
		Features     []backend.Feature
		MaxReportMiB int
	}{settings.All(), vk.Features(), profile.MaxFileSize >> 20})
	return page.Bytes(), err
}

func main() {
	for _, name := range pages {
		page, err := render(name)
		if err == nil {
			err = os.WriteFile(folder+name, page, 0o644)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "docgen:", err)
			os.Exit(1)
		}
	}
}
