package db

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

// probe finds a world's rows by the columns that follow setting and channel in the primary key. They must equal one
// of the wanted tuples. Each tuple is one search of the primary key, whatever the planner believes of the table's size.
// The tuples travel as one JSON value, so one prepared statement, with one plan, serves any number of them.
type probe struct {
	postgres, sqlite string
	// distributed is for a distributed table, which cannot be joined with the tuples. It takes one value for
	// each column but the one at listed, for which it takes an array. It is "" for a table that stays whole.
	distributed string
	listed      int
}

// newProbe returns the probe that selects some of a table's columns, by some others.
func newProbe(table, selected string, by ...string) probe {
	var match strings.Builder
	for i, column := range by {
		fmt.Fprintf(&match, " AND found.%s = wanted.value ->> %d", column, i)
	}
	p := probe{
		postgres: fmt.Sprintf(`SELECT hit.* FROM jsonb_array_elements($1::text::jsonb) AS wanted,
			LATERAL (SELECT %s FROM %s AS found WHERE setting = $2 AND channel = $3%s OFFSET 0) AS hit`, selected, table, &match),
		sqlite: fmt.Sprintf(`SELECT %s FROM (SELECT found.* FROM json_each($1) AS wanted CROSS JOIN %s AS found
			WHERE setting = $2 AND channel = $3%s)`, selected, table, &match),
	}
	if isPlayerState(table) {
		p.distributed, p.listed = distributedProbe(table, selected, by)
	}
	return p
}

// distributedProbe lists the last column that is not the player, if there is one, so that a statement goes to one shard.
func distributedProbe(table, selected string, by []string) (sql string, listed int) {
	listed = len(by) - 1
	if listed > 0 && by[listed] == "player" {
		listed--
	}
	sql = fmt.Sprintf("SELECT %s FROM %s WHERE setting = $1 AND channel = $2 AND %s = ANY($3)", selected, table, by[listed])
	for i, column := range without(by, listed) {
		sql += fmt.Sprintf(" AND %s = $%d", column, i+4)
	}
	return sql, listed
}

func without(values []string, index int) []string {
	return slices.Concat(values[:index], values[index+1:])
}

// tuplesOfOne returns what a probe by one column wants.
func tuplesOfOne(values []string) [][]string { return slices.Collect(slices.Chunk(values, 1)) }

// queue adds the probe's statement to a session, unless nothing is wanted.
func (p probe) queue(s *Session, world model.World, wanted [][]string, readRow func(gorm.Rows) error) {
	if p.distributed != "" && !s.can.playerJoins {
		p.queueDistributed(s, world, wanted, readRow)
	} else if len(wanted) > 0 {
		s.queue(readRow, s.can.pick(p.postgres, p.sqlite), jsonList(wanted), world.Setting, world.Channel)
	}
}

// queueDistributed adds one statement for each group of tuples that differ only in the listed column.
func (p probe) queueDistributed(s *Session, world model.World, wanted [][]string, readRow func(gorm.Rows) error) {
	groups := map[string][][]string{}
	for _, tuple := range wanted {
		shared := jsonList(without(tuple, p.listed))
		groups[shared] = append(groups[shared], tuple)
	}
	for _, group := range groups {
		list := make([]string, len(group))
		for i, tuple := range group {
			list[i] = tuple[p.listed]
		}
		args := []any{world.Setting, world.Channel, list}
		for _, value := range without(group[0], p.listed) {
			args = append(args, value)
		}
		s.queue(readRow, p.distributed, args...)
	}
}

// jsonList writes texts, or tuples of them, as a JSON array.
func jsonList[T string | []string](values []T) string {
	list, _ := json.Marshal(values) // Strings always marshal.
	return string(list)
}

// elementsOf returns the SQL for a table with the texts of a jsonList, in a column named value.
func (c capabilities) elementsOf(parameter string) string {
	return c.pick("jsonb_array_elements_text("+parameter+"::text::jsonb)", "json_each("+parameter+")")
}

// queueForPlayers adds a statement about some players of the world $1 and $2. The form forAll takes a jsonList of their keys
// as $3. A database that cannot join that list with player state runs forOne with each key instead. Both go in the order of the keys.
func (s *Session) queueForPlayers(readRow func(gorm.Rows) error, world model.World, keys []string, forAll, forOne string) {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	if !s.can.playerJoins {
		for _, key := range keys {
			s.queue(readRow, forOne, world.Setting, world.Channel, key)
		}
	} else if len(keys) > 0 {
		s.queue(readRow, forAll, world.Setting, world.Channel, jsonList(keys))
	}
}
