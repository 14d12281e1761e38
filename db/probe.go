package db

import (
	"encoding/json"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

// probe finds a world's rows by the columns that follow setting and channel in the primary key. They must equal one
// of the wanted tuples. Each tuple is one search of the primary key, whatever the planner believes of the table's size.
// The tuples travel as one JSON value, so one prepared statement, with one plan, serves any number of them.
type probe struct{ postgres, sqlite string }

// newProbe returns the probe that selects some of a table's columns, by some others.
func newProbe(table, selected string, by ...string) probe {
	var match strings.Builder
	for i, column := range by {
		fmt.Fprintf(&match, " AND found.%s = wanted.value ->> %d", column, i)
	}
	return probe{
		postgres: fmt.Sprintf(`SELECT hit.* FROM jsonb_array_elements($1::text::jsonb) AS wanted,
			LATERAL (SELECT %s FROM %s AS found WHERE setting = $2 AND channel = $3%s OFFSET 0) AS hit`, selected, table, &match),
		sqlite: fmt.Sprintf(`SELECT %s FROM (SELECT found.* FROM json_each($1) AS wanted CROSS JOIN %s AS found
			WHERE setting = $2 AND channel = $3%s)`, selected, table, &match),
	}
}

// queue adds the probe's statement to a session, unless nothing is wanted.
func (p probe) queue(s *Session, world model.World, wanted [][]string, readRow func(gorm.Rows) error) {
	if len(wanted) > 0 {
		s.queue(readRow, s.can.pick(p.postgres, p.sqlite), jsonList(wanted), world.Setting, world.Channel)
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
