package content

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/model"
)

// These are the escapes of GitHub's workflow commands. With them no text can end its command, or start another.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// annotate prints a workflow command that shows a diagnostic's message at its line.
func annotate(out io.Writer, level, title string, d model.Diagnostic) {
	properties := ""
	if d.File != "" {
		properties = "file=" + escapeProperty(d.File) + ","
	}
	// A workbook has no lines. Its messages name the sheet and the cell.
	if d.Line > 0 && formats.Of(d.File) != formats.XLSX {
		properties += fmt.Sprintf("line=%d,col=%d,", d.Line, d.Column)
	}
	fmt.Fprintln(out, cli.Printable(fmt.Sprintf("::%s %stitle=%s::%s", level, properties, escapeProperty(title), escapeMessage(d.Message))))
}

// printAnnotations prints the annotations of a GitHub Actions step. GitHub shows only the first few of each level.
func (r review) printAnnotations(out io.Writer) {
	if r.diff != nil {
		r.annotateChanges(out)
	}
	for _, d := range r.diagnostics {
		annotate(out, strings.ToLower(string(d.Severity)), d.Code, d)
	}
	if r.diff != nil {
		fmt.Fprintln(out, r.diff.counts())
	}
}

func (r review) annotateChanges(out io.Writer) {
	documents := map[int32]*formats.Document{}
	for _, c := range r.changes() {
		level, title, message := "notice", c.definition(), c.definition()+" is "+changeWord(c.Change)
		if c.Pointer != "" {
			message = fmt.Sprintf("%s %s is %s: %s", c.definition(), c.field, changeWord(c.Change), describeValues(c.FieldChange))
		}
		if c.size != "" {
			message += " (" + c.size + ")"
		}
		if c.isLarge {
			level, title = "warning", fmt.Sprintf("A change of more than %d times", largeFactor)
		}
		annotate(out, level, title, r.locate(c, message, documents))
	}
	for _, b := range r.diff.BreakingChanges {
		annotate(out, "warning", "Breaking change", model.Diagnostic{Message: b.Message})
	}
	for _, s := range r.diff.SettingChanges {
		annotate(out, "notice", "Setting", model.Diagnostic{Message: s.Field + ": " + describeSettingChange(s)})
	}
}

// locate gives a message the position of a change in the new files, if they are on this machine. documents keeps those it has read.
func (r review) locate(c change, message string, documents map[int32]*formats.Document) model.Diagnostic {
	d, b := model.Diagnostic{Message: message}, r.build
	if b == nil {
		return d
	}
	if c.Change == generated.ChangeTypeRemoved {
		for i, p := range b.Snapshot.Packages() {
			if p.Key == c.Origin.Package.Key {
				d.File = path.Join(b.Assembly.Folders[i], c.Origin.SourcePath)
			}
		}
	} else {
		value := b.Snapshot.Definition(c.kind, c.key).Body.Nearest(c.Pointer)
		if in := b.Assembly.Inputs[value.Source]; documents[value.Source] == nil {
			// An asset has no lines to point to, and neither has a file that can no longer be read.
			var data []byte
			if !in.IsAsset {
				data, _ = fs.ReadFile(b.Folder, in.Path)
			}
			documents[value.Source], _ = formats.Read(in.Path, data, in.Options)
		}
		d.File = b.Assembly.Inputs[value.Source].Path
		if document := documents[value.Source]; document.Root != nil {
			d = document.Locate(value.Offset, d)
		}
	}
	return b.Located([]model.Diagnostic{d})[0]
}
