package naming_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
)

// Clients are compiled against these names. Add rows, and never change one.

func TestKindNames(t *testing.T) {
	for kind, want := range map[string]string{
		"spells":          "Spell spell spells",
		"magic-schools":   "MagicSchool magicSchool magicSchools",
		"classes":         "Class class classes",
		"abilities":       "Ability ability abilities",
		"status-effects":  "StatusEffect statusEffect statusEffects",
		"status":          "Status status statuses",
		"menus":           "Menu menu menus",
		"equipment":       "Equipment equipment equipmentList",
		"loot-table":      "LootTable lootTable lootTables",
		"loot_table":      "Loot_table loot_table loot_tables",
		"card":            "Card card cards",
		"card_filter":     "Card_filter card_filter card_filters",
		"5e-spells":       "Kind5eSpell kind5eSpell kind5eSpells",
		"query":           "KindQuery query queries",
		"nodes":           "KindNode kindNode nodes",
		"tier-2":          "Tier2 tier2 tier2s",
		"s":               "S s ses",
		"__x":             "X_?? x_?? xes_??",
		"заклинания":      "Kind_?? kind_?? kinds_??",
		"spells as Magic": "Magic magic magics",
		"people as NPC":   "NPC npc npcs",
		"a as NPCGroup":   "NPCGroup npcGroup npcGroups",
		"b as Rules":      "Rules rules rulesList",
	} {
		name, typeName, _ := strings.Cut(kind, " as ")
		names := naming.ForKind(name, typeName)
		require.Equal(t, strings.ReplaceAll(want, "??", sha8(name)), names.Type+" "+names.One+" "+names.Many)
	}
}

func TestFieldNames(t *testing.T) {
	for key, want := range map[string]string{
		"name": "name", "Tags": "Tags", "hit_die": "hit_die", "ID": "ID",
		"id": "id_", "_id": "_id_", "_key": "_key_", "hit-die": "hit_die_",
		"id_": "id_??", "__x": "x_??", "hit die": "hit_die_??", "2h": "key2h_??", "": "key_??",
		"descrição": "descricao_??", "имя": "key_??",
	} {
		require.Equal(t, strings.ReplaceAll(want, "??", sha8(key)), naming.Field(key))
	}
	require.Equal(t, "true_", naming.EnumValue("true"))
	require.Equal(t, "not_", naming.FilterField("not"))
}

func TestTargetNames(t *testing.T) {
	for field, want := range map[string]string{
		"cardId": "card", "abilityIds": "abilities", "school_key": "school", "ownerID": "owner",
		"school": "", "id_": "", "idKey": "", "Id": "", "grid": "",
	} {
		require.Equal(t, want, naming.Target(field), field)
	}
}

func sha8(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:8] }

func FuzzNamesAreValid(f *testing.F) {
	valid := regexp.MustCompile(`^_?[A-Za-z][A-Za-z0-9_]*$`)
	for _, seed := range []string{"", "-", "__", "9", "a--b", "ß", "\xff", "ies", "A-b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		kind := naming.ForKind(strings.ToLower(text), "")
		for _, name := range []string{
			kind.Type, kind.One, kind.Many, naming.Field(text), naming.EnumValue(text), naming.Nested("T", naming.Field(text)),
		} {
			require.Regexp(t, valid, name)
		}
		require.NotEqual(t, kind.One, kind.Many)
		require.False(t, naming.IsReserved(kind.Type))
	})
}
