package db

import (
	"encoding/json"
	"fmt"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/lorekeep/lorekeep/model"
)

// probe finds a world's rows by the columns that follow setting and channel in the primary key. They must equal one
// of the wanted tuples. Each tuple is one search of the primary key, whatever the
// planner believes of the table's size. The tuples travel as one JSON value, so
// one prepared statement serves any number of them.
func probe[R schema.Tabler, T any](s *Session, world model.World, columns []string, wanted [][]string, convert func(*R) T) ([]T, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	var record R
	return findAll(probeQuery(s, world, record.TableName(), "*", columns, wanted), convert)
}

// probeQuery is probe's statement, for some of the table's columns.
func probeQuery(s *Session, world model.World, table, selected string, columns []string, wanted [][]string) *gorm.DB {
	tuples, _ := json.Marshal(wanted) // Strings always marshal.
	var match strings.Builder
	for i, column := range columns {
		fmt.Fprintf(&match, " AND found.%s = wanted.value ->> %d", column, i)
	}
	statement := `SELECT %s FROM (SELECT found.* FROM json_each(?) AS wanted CROSS JOIN %s AS found WHERE setting = ? AND channel = ?%s)`
	if s.can.dialect == postgresDialect {
		statement = `SELECT hit.* FROM jsonb_array_elements(?::text::jsonb) AS wanted,
			LATERAL (SELECT %s FROM %s AS found WHERE setting = ? AND channel = ?%s OFFSET 0) AS hit`
	}
	return s.gorm.Raw(fmt.Sprintf(statement, selected, table, &match), string(tuples), world.Setting, world.Channel)
}
