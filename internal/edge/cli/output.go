package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/model"
)

// JSONFlag gives a command --json.
func JSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the result as JSON")
}

// PrintJSON prints a result as indented JSON.
func PrintJSON[T any](out io.Writer, result T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// PrintTable prints rows in aligned columns.
func PrintTable(out io.Writer, header []string, rows [][]string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(header, "\t"))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.ReplaceAll(Printable(cell), "\n", " ")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// Printable replaces control characters, so that other people's text cannot send commands to the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

// Abridge keeps a long text to part of one line.
func Abridge(text string) string {
	const most = 70
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// PrintDiagnostics prints diagnostics for people, and fails if one is an error.
func PrintDiagnostics(out io.Writer, diagnostics []model.Diagnostic) error {
	count := 0
	for _, d := range diagnostics {
		fmt.Fprintln(out, Printable(d.String()))
		if d.Severity == model.SeverityError {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	fmt.Fprintf(out, "%s.\n", Count(count, "error"))
	return ErrReported
}

// Count writes a number and its noun, such as "1 error" or "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Join describes each value, and joins the descriptions with commas.
func Join[T any](items []T, describe func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = describe(item)
	}
	return strings.Join(texts, ", ")
}
