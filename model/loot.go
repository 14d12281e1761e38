package model

// LootPick is one entry that a roll of a loot table chose. It is stored as JSON, so its names must stay readable.
type LootPick struct {
	// Table is the key of the table that has the entry.
	Table string
	// Posting is what the entry gave. It is zero if it gave nothing, or rolled NestedTable, whose picks follow.
	Posting
	NestedTable string `json:",omitempty"`
	Tag         string `json:",omitempty"`
	// PityCount is the number of picks in a row without the tag, after this one. It is nil for a table without pity.
	PityCount *int `json:",omitempty"`
	// ByPity says that the pick was drawn from the tagged entries alone.
	ByPity bool `json:",omitempty"`
}
