package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"scoria/internal/settings"
	"scoria/internal/version"
)

func init() { register(newManualCommand) }

// newManualCommand serves `make install`. Cobra's own generator would add a Markdown
// parser to the tool, and would read the wildcards of the help texts as emphasis.
func newManualCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "manual FOLDER",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(cmd *cobra.Command, args []string) error { return writeManual(cmd.Root(), args[0]) },
	}
}

// writeManual writes the pages of a command and of those below it.
func writeManual(cmd *cobra.Command, dir string) error {
	for _, sub := range documented(cmd) {
		if err := writeManual(sub, dir); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, pageName(cmd)+".1"), []byte(manualPage(cmd)), 0o644)
}

// documented returns the subcommands of cmd that have a page. Those of completion differ only in the shell.
func documented(cmd *cobra.Command) (subs []*cobra.Command) {
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() && cmd.Name() != "completion" {
			subs = append(subs, sub)
		}
	}
	return subs
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func manualPage(cmd *cobra.Command) string {
	var page roff
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"Scoria %s\"\n", strings.ToUpper(pageName(cmd)), version.Number)
	page.section("NAME", pageName(cmd)+" - "+cmd.Short)
	synopsis := cmd.UseLine()
	if !cmd.Runnable() {
		synopsis = cmd.CommandPath() + " COMMAND"
	}
	page.section("SYNOPSIS", synopsis)
	if cmd.Long != "" {
		page.verbatimSection("DESCRIPTION", cmd.Long)
	}
	if cmd.HasAvailableSubCommands() {
		page.heading("COMMANDS")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				page.item(sub.Name(), sub.Short)
			}
		}
	}
	if cmd.HasAvailableLocalFlags() {
		page.heading("OPTIONS")
		cmd.LocalFlags().VisitAll(page.option)
	}
	if cmd.Example != "" {
		page.verbatimSection("EXAMPLES", cmd.Example)
	}
	if !cmd.HasParent() {
		page.heading("ENVIRONMENT")
		for _, s := range settings.All() {
			page.setting(s)
		}
	}
	page.section("SEE ALSO", strings.Join(relatedPages(cmd), ", "))
	return page.String()
}

func relatedPages(cmd *cobra.Command) (names []string) {
	related := documented(cmd)
	if cmd.HasParent() {
		related = append(related, cmd.Parent())
	}
	for _, other := range related {
		names = append(names, pageName(other)+"(1)")
	}
	return names
}

// roff is a page in the language of man(7).
type roff struct{ strings.Builder }

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "\n.", "\n\\&.")

func (r *roff) text(text string) { r.WriteString(roffEscapes.Replace("\n" + text)[1:] + "\n") }

func (r *roff) heading(title string) { r.WriteString(".SH " + title + "\n") }

func (r *roff) section(title, text string) {
	r.heading(title)
	r.text(text)
}

// verbatimSection keeps the lines of a help text, which may hold lists and commands.
func (r *roff) verbatimSection(title, text string) {
	r.heading(title)
	r.WriteString(".nf\n")
	r.text(text)
	r.WriteString(".fi\n")
}

func (r *roff) item(term, meaning string) {
	r.WriteString(".TP\n.B\n")
	r.text(term)
	r.text(meaning)
}

func (r *roff) option(f *pflag.Flag) {
	value, meaning := pflag.UnquoteUsage(f)
	term := strings.TrimSpace("--" + f.Name + " " + value)
	if f.Shorthand != "" {
		term = "-" + f.Shorthand + ", " + term
	}
	switch f.DefValue {
	case "", "false", "[]", "0", "0s":
	default:
		meaning += " (default " + f.DefValue + ")"
	}
	r.item(term, meaning)
}

func (r *roff) setting(s *settings.Setting) {
	meaning := s.Help
	if s.Choices != nil {
		meaning += ": " + strings.Join(s.Choices, ", ")
	}
	r.item(s.Name, meaning+". Default: "+s.Default+".")
}
