package conformance

import (
	_ "embed" // for the page
	"html/template"
	"io"
)

//go:embed page.html
var page string

// WriteHTML writes a page that needs no other file.
func (r *Run) WriteHTML(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{"statuses": func() []Status { return Statuses }}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, r)
}
