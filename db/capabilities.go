package db

// dialect is a way of spelling SQL. It is also the name of the folder with its migrations.
type dialect string

const (
	postgresDialect dialect = "postgres"
	sqliteDialect   dialect = "sqlite"
)

// capabilities says what a database can do. A store asks for the one that it relies on, and not which database it has.
type capabilities struct {
	dialect dialect
	// concurrentWrites means that several transactions can write at once, so they need locks.
	concurrentWrites bool
	// pipelining means that several statements can be sent in one round trip.
	pipelining bool
	// arrays means that a parameter can hold an array.
	arrays bool
	// statistics means that the planner chooses an index by what the tables hold.
	statistics bool
}

var (
	sqliteCapabilities   = capabilities{dialect: sqliteDialect}
	postgresCapabilities = capabilities{dialect: postgresDialect, concurrentWrites: true, pipelining: true, arrays: true, statistics: true}
)

// pick returns the text for the dialect in use.
func (c capabilities) pick(postgres, sqlite string) string {
	if c.dialect == postgresDialect {
		return postgres
	}
	return sqlite
}
