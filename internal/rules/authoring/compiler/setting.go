package compiler

import (
	"cmp"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// setting is a setting file, read as far as its faults allow.
type setting struct {
	// key is "" if the file has no valid settingId.
	key          string
	path         string
	presentation model.Presentation
	packages     []requirement
	faults       []model.Diagnostic

	keyAt, packagesAt, runAt, modeAt position
}

func readSetting(files *tree, name string) *setting {
	s := &setting{path: name}
	s.faults, _ = readObjectFile(files, name, "SETTING_INVALID", s.read)
	return s
}

func (s *setting) read(file *jsondoc.File, root shape.Node) {
	checkKeys(root, "schemaVersion", "settingId", "displayName", "description", "sourceLocale", "launch", "packages")
	checkSchemaVersion(root, "SETTING_SCHEMA_UNSUPPORTED")
	key, packages := field(root, "settingId"), field(root, "packages")
	s.key, s.keyAt = readIdentifier(key, "SETTING_ID_INVALID"), positionOf(file, key)
	s.packages, s.packagesAt = readRequirements(file, packages, "SETTING_PACKAGE_INVALID"), positionOf(file, packages)
	if !packages.Present() || packages.Value.Is(jsondoc.Array) && len(packages.Value.Items) == 0 {
		packages.FailCodef("SETTING_PACKAGE_INVALID", `must list at least one package, as in [{"packageId": "my.game"}]`)
	}
	s.presentation = model.Presentation{
		DisplayName:  cmp.Or(readProse(field(root, "displayName")), s.key),
		Description:  readProse(field(root, "description")),
		SourceLocale: readSourceLocale(field(root, "sourceLocale")),
	}
	if launch := field(root, "launch"); launch.Expect(jsondoc.Object) {
		s.readLaunch(file, launch)
	}
}

// readProse gives "" for blank text.
func readProse(node shape.Node) string {
	const most = 10_000
	text := node.Text(0, most)
	if strings.ContainsRune(text, 0) {
		node.Failf(`must not hold the character \u0000`)
	}
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text
}

func readSourceLocale(node shape.Node) model.Locale {
	if !node.Expect(jsondoc.String) {
		return model.DefaultLocale
	}
	tag, err := locale.Parse(node.Value.Text)
	if err != nil {
		node.Failf(`is %.80q; it must be a language tag, such as "en" or "pt-BR"`, node.Value.Text)
	}
	return tag
}

func (s *setting) readLaunch(file *jsondoc.File, node shape.Node) {
	const code = "SETTING_LAUNCH_INVALID"
	checkKeys(node, "runDefinitionId", "modeId", "playerEntityId")
	run, mode := field(node, "runDefinitionId"), field(node, "modeId")
	launch := &model.Launch{RunDefinitionID: readIdentifier(run, code), ModeID: readIdentifier(mode, code), PlayerEntityID: "player"}
	if player := field(node, "playerEntityId"); player.Present() {
		launch.PlayerEntityID = readIdentifier(player, code)
	}
	s.presentation.Launch, s.runAt, s.modeAt = launch, positionOf(file, run), positionOf(file, mode)
}
