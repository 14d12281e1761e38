package content

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// tableBytes bounds each of a comment's five tables, since GitHub refuses a comment of more than 65,536 characters.
const tableBytes = 12_000

// printMarkdown prints a comment for a pull request.
func (r review) printMarkdown(out io.Writer) {
	if r.diff == nil {
		fmt.Fprintln(out, "### The content does not compile")
	} else {
		fmt.Fprintf(out, "### Content: %s\n", r.diff.counts())
		r.printChangeTables(out)
	}
	var rows [][]string
	for _, d := range r.diagnostics {
		place := d.File
		if d.Line > 0 {
			place += fmt.Sprintf(":%d", d.Line)
		}
		severity := "warning"
		if d.Severity == model.SeverityError {
			severity = "**error**"
		}
		rows = append(rows, []string{severity, codeSpan(place), codeSpan(d.Code + ": " + d.Message)})
	}
	printMarkdownTable(out, "Diagnostics", []string{"Severity", "File", "Message"}, rows)
}

func (r review) printChangeTables(out io.Writer) {
	var numbers, others, general, breaking [][]string
	large := 0
	for _, c := range r.changes() {
		before, after := codeSpan(string(c.Before)), codeSpan(string(c.After))
		switch {
		case c.isLarge:
			large++
			numbers = append(numbers, []string{codeSpan(c.definition()), codeSpan(c.field), before, after, "⚠️ **" + c.size + "**"})
		case c.size != "":
			numbers = append(numbers, []string{codeSpan(c.definition()), codeSpan(c.field), before, after, c.size})
		case c.Pointer == "" && c.Change != generated.ChangeTypeChanged:
			others = append(others, []string{codeSpan(c.definition()), "", changeWord(c.Change), ""})
		default:
			values := codeSpan(describeValues(c.FieldChange))
			others = append(others, []string{codeSpan(c.definition()), codeSpan(c.field), changeWord(c.Change), values})
		}
	}
	for _, p := range r.diff.Packages {
		general = append(general, []string{codeSpan(p.Key), changeWord(p.Change), codeSpan(transition(p.VersionBefore, p.VersionAfter))})
	}
	for _, s := range r.diff.SettingChanges {
		general = append(general, []string{codeSpan("setting " + s.Field), "changed", codeSpan(describeSettingChange(s))})
	}
	for _, b := range r.diff.BreakingChanges {
		breaking = append(breaking, []string{codeSpan(b.Message)})
	}
	if large > 0 {
		fmt.Fprintf(out, "\n⚠️ **%s changed by more than %d times.**\n", cli.Count(large, "number"), largeFactor)
	}
	printMarkdownTable(out, "Numbers", []string{"Definition", "Field", "Before", "After", "Change"}, numbers)
	printMarkdownTable(out, "Breaking changes of the typed schema", []string{"Change"}, breaking)
	printMarkdownTable(out, "Other changes", []string{"Definition", "Field", "Change", "Value"}, others)
	printMarkdownTable(out, "Packages and the setting", []string{"Name", "Change", "Value"}, general)
	if more := r.diff.unlisted(); more > 0 {
		fmt.Fprintf(out, "\n%s not listed.\n", cli.Count(more, "more definition"))
	}
}

func changeWord(change generated.ChangeType) string { return strings.ToLower(string(change)) }

// printMarkdownTable prints nothing without rows. The cells are Markdown.
func printMarkdownTable(out io.Writer, title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\n#### %s\n\n| %s |\n|%s\n", title, strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	size := 0
	for i, row := range rows {
		line := "| " + strings.Join(row, " | ") + " |"
		size += len(line) + 1
		if size > tableBytes {
			fmt.Fprintf(out, "\n… and %d more.\n", len(rows)-i)
			return
		}
		fmt.Fprintln(out, line)
	}
}

// codeSpan shows any text as it is, in a cell of a table: it cannot become markup, a link or a mention, or end the cell.
func codeSpan(text string) string {
	const longest = 500
	text = strings.ReplaceAll(cli.Printable(fmt.Sprintf("%.*s", longest, text)), "\n", " ")
	if text == "" {
		return ""
	}
	if !strings.ContainsAny(text, "`|") {
		return "`" + text + "`"
	}
	// Between backticks, renderers disagree on how to escape these two. They all read numbered characters in HTML.
	var escaped strings.Builder
	for _, char := range text {
		if char < unicode.MaxASCII && (unicode.IsPunct(char) || unicode.IsSymbol(char)) {
			fmt.Fprintf(&escaped, "&#%d;", char)
		} else {
			escaped.WriteRune(char)
		}
	}
	return "<code>" + escaped.String() + "</code>"
}
