package saves

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

// fenRuleset is a ruleset in one of two layouts. The second routes rank by trade, and mana by what is shown.
func fenRuleset(layout int, layers string) string {
	fields, pools, migrations := `{"id": "rank", "label": "Rank", "type": "number", "min": 0, "max": 9}`,
		`{"id": "mana", "label": "Mana", "max": {"field": "rank"}}`, ""
	if layout > 1 {
		fields = `{"id": "r_witch", "label": "Witch", "type": "number", "min": 0, "max": 9},
			{"id": "r_other", "label": "Other", "type": "number", "min": 0, "max": 9}`
		pools = `{"id": "hex", "label": "Hex", "max": {"field": "r_witch"}}, {"id": "grit", "label": "Grit", "max": {"field": "r_other"}}`
		migrations = `, "migrations": [{"from": 1, "steps": [
			{"route": "rank", "by": "trade", "cases": [{"words": ["witch"], "to": "r_witch"}], "else": "r_other"},
			{"routeLive": "pool", "from": "mana", "cases": ["hex", "grit"], "else": "grit"}]}]`
	}
	return fmt.Sprintf(`{"schemaVersion": 1, "id": "fen", "version": %[1]d, "name": "Fen", "coverage": {"summary": "Sheets."},
		"gm": {"checkGuidance": "Roll."}, "layers": [%[2]s],
		"resolution": {"kind": "dice-sum", "dice": {"count": 2, "sides": 6}, "abilityModifier": {"op": "identity"},
			"proficiencyTiers": [{"id": "none", "label": "None"}], "difficultyLadder": [{"label": "Fair", "dc": 7}]},
		"sheet": {"version": %[1]d, "live": {"pools": [%[4]s]}%[5]s,
			"fields": [{"id": "origin", "label": "Origin", "type": "enum", "values": ["Coast", "Hill"], "default": "Coast"},
				{"id": "trade", "label": "Trade", "type": "text", "maxLength": 40}, %[3]s],
			"derived": [{"id": "climb", "label": "Climb", "op": "enumTable", "from": {"field": "origin"}, "table": {"Hill": 2}}]}}`,
		layout, layers, fields, pools, migrations)
}

const (
	fenLayers = `{"id": "flat", "label": "Flat", "fields": [{"id": "origin", "removeValues": ["Hill"]}]},
		{"id": "steep", "label": "Steep", "conflicts": ["flat"]}, {"id": "foggy", "label": "Foggy"}`
	fenModes = `"modes": {"lab": {"allowHotReload": true}, "story": {}}`

	fenWitch         = `{"v":1,"zeta":[null],"build":{"fields":{"trade":"Sea witch","rank":4.0,"origin":"Hill"},"alpha":{"b":1,"a":2}}}`
	fenWitchMigrated = `{"v":2,"zeta":[null],"build":{"fields":{"trade":"Sea witch","rank":4.0,"origin":"Hill","r_witch":4.0},` +
		`"alpha":{"b":1,"a":2}}}`
	fenMana         = `{"weather":"wet","pools":{"mana":{"value":3}}}`
	fenManaMigrated = `{"weather":"wet","pools":{"hex":{"value":3}}}`
)

func fenContent(layout int) string {
	return `{` + fenModes + `, "rulesets": {"fen": ` + fenRuleset(layout, fenLayers) + `}}`
}

// saver makes the calls about runs and sheets as one caller. Each returns the payload, refused or not.
type saver struct{ testkit.Client }

const (
	savedRunFields   = `id editVersion mode revision { hash } ruleset { version } view { appliedLayers { key } }`
	savedSheetFields = `id name editVersion storedLayout document live run { id }`
	saveErrorFields  = `userErrors { code message field ... on EditVersionConflict { currentEditVersion } }`
)

func (c saver) send(mutation, inputType, selection string, defaults, input testkit.Vars) testkit.JSON {
	maps.Copy(defaults, input)
	return c.Try(fmt.Sprintf(`mutation($input: %s!) { %s(input: $input) { %s %s } }`, inputType, mutation, selection, saveErrorFields),
		testkit.Vars{"input": defaults})
}

func newKey() testkit.Vars { return testkit.Vars{"idempotencyKey": rand.Text()} }

func inGame() testkit.Vars {
	return testkit.Vars{"setting": testkit.Setting, "idempotencyKey": rand.Text()}
}

func (c saver) start(input testkit.Vars) testkit.JSON {
	return c.send("runStart", "RunStartInput", `replayed run { `+savedRunFields+` }`, inGame(), input)
}

func (c saver) adopt(run, revision string, version int, key string) testkit.JSON {
	return c.send("runAdoptRevision", "RunAdoptRevisionInput", `replayed run { `+savedRunFields+` }`,
		testkit.Vars{"run": run, "revision": revision, "expectedEditVersion": version, "idempotencyKey": key}, nil)
}

func (c saver) create(input testkit.Vars) testkit.JSON {
	defaults := inGame()
	defaults["document"], defaults["live"] = json.RawMessage(fenWitch), json.RawMessage(fenMana)
	return c.send("sheetCreate", "SheetCreateInput", `sheet { `+savedSheetFields+` }`, defaults, input)
}

func (c saver) edit(sheet string, version int, input testkit.Vars) testkit.JSON {
	return c.send("sheetEdit", "SheetEditInput", `sheet { `+savedSheetFields+` }`,
		testkit.Vars{"sheet": sheet, "expectedEditVersion": version}, input)
}

func (c saver) copy(input testkit.Vars) testkit.JSON {
	return c.send("sheetCopy", "SheetCopyInput", `sheet { `+savedSheetFields+` }`, newKey(), input)
}

func (c saver) checkpoint(sheet string) testkit.JSON {
	return c.send("sheetCheckpointCreate", "SheetCheckpointCreateInput", `checkpoint { id }`, newKey(), testkit.Vars{"sheet": sheet})
}

func (c saver) restore(checkpoint string, version int) testkit.JSON {
	return c.send("sheetCheckpointRestore", "SheetCheckpointRestoreInput", `sheet { `+savedSheetFields+` }`,
		testkit.Vars{"checkpoint": checkpoint, "expectedEditVersion": version}, nil)
}

func (c saver) deleteSheet(input testkit.Vars) testkit.JSON {
	return c.send("sheetDelete", "SheetDeleteInput", `deletedId`, input, nil)
}

func (c saver) deleteRun(input testkit.Vars) testkit.JSON {
	return c.send("runDelete", "RunDeleteInput", `deletedId`, input, nil)
}

func (c saver) deleteCheckpoint(checkpoint string) testkit.JSON {
	return c.send("sheetCheckpointDelete", "SheetCheckpointDeleteInput", `sheet { checkpoints { totalCount } }`,
		testkit.Vars{"checkpoint": checkpoint}, nil)
}

// read fetches an object by its id, and gives JSON null if it is not found.
func (c saver) read(id, typeName, selection string) testkit.JSON {
	return c.Query(`query($id: ID!) { node(id: $id) { ... on `+typeName+` { `+selection+` } } }`, testkit.Vars{"id": id}).At("/node")
}

func (c saver) sheet(id string) testkit.JSON { return c.read(id, "Sheet", savedSheetFields) }
