package content

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// ExplainCommand returns `lorekeep explain`.
func ExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain KIND/KEY [ROOT...]", Short: "Show where each field of a definition came from, and its hash", Args: cobra.MinimumNArgs(1),
		Long: "Show where each field of a definition came from, and the hash for a patch's expectedHash.\n" +
			"With roots it compiles them, and needs no server.",
		Example: "  lorekeep explain wrecks/marigold examples/tidewrack\n  lorekeep explain wrecks/marigold --channel staging",
	}
	from, asJSON := newRevisionFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		kind, key, ok := strings.Cut(args[0], "/")
		if !ok {
			return cli.Usagef("name the definition as KIND/KEY, such as cards/strike")
		}
		var found *generated.Explanation
		if len(args) > 1 {
			found, err = explainFolders(cmd, from, args[1:], kind, key)
		} else {
			found, err = explainRemote(cmd, from, kind, key)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), found)
		}
		return printExplanation(cmd.OutOrStdout(), found)
	}
	return cmd
}

func explainFolders(cmd *cobra.Command, from *revisionFlags, roots []string, kind, key string) (*generated.Explanation, error) {
	b, err := from.compile(cmd, roots)
	if err != nil {
		return nil, err
	}
	definition := b.Snapshot.Definition(kind, key)
	if definition == nil {
		var keys []string
		for _, other := range b.Snapshot.Definitions(kind) {
			keys = append(keys, other.Key)
		}
		if keys == nil {
			return nil, model.Refusef(model.CodeNotFound, "there is no kind %q, only %s", kind, strings.Join(b.Snapshot.Kinds(), ", "))
		}
		return nil, model.Refusef(model.CodeNotFound, "there is no %s/%s%s", kind, key, shape.Suggest(key, keys))
	}
	found := &generated.Explanation{
		Kind: definition.Kind, Key: key, Hash: definition.Hash, ArtifactPath: definition.Artifact, Body: definition.Body,
	}
	for _, o := range b.Snapshot.Provenance(definition) {
		found.Provenance = append(found.Provenance, generated.FieldOrigin{
			Pointer: o.Pointer, Package: o.Package, SourcePath: o.SourcePath, Operation: generated.PackageOperation(o.Operation),
		})
	}
	return found, nil
}

func explainRemote(cmd *cobra.Command, from *revisionFlags, kind, key string) (*generated.Explanation, error) {
	r, err := from.find(cmd.Context())
	if err != nil {
		return nil, err
	}
	data, err := generated.Explain(cmd.Context(), from.server, r.Setting, r.Channel, r.Hash, kind, key)
	revision := data.Setting.Revision
	if err == nil && revision.Definition == nil {
		err = model.Refusef(model.CodeNotFound, "there is no %s/%s at %s", kind, key, from.name())
	}
	return revision.Definition, err
}

func printExplanation(out io.Writer, e *generated.Explanation) error {
	fmt.Fprint(out, cli.Printable(fmt.Sprintf("%s/%s\nartifactPath  %s\nexpectedHash  %s\n\n", e.Kind, e.Key, e.ArtifactPath, e.Hash)))
	values := map[string]*jsondoc.Value{}
	e.Body.Walk(func(pointer string, value *jsondoc.Value) { values[pointer] = value })
	var rows [][]string
	for _, field := range e.Provenance {
		if value := values[field.Pointer]; len(value.Elements())+len(value.Fields()) == 0 {
			rows = append(rows, []string{
				field.Pointer, clipped(value.String(), 0), field.Package.Key + " " + field.Package.Version,
				field.SourcePath, strings.ToLower(string(field.Operation)),
			})
		}
	}
	return cli.PrintTable(out, []string{"FIELD", "VALUE", "PACKAGE", "FILE", "OPERATION"}, rows)
}
