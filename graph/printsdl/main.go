// Command printsdl writes the schema, as clients see it, to a file.
package main

import (
	"log"
	"os"

	"github.com/lorekeep/lorekeep/graph"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: printsdl FILE")
	}
	schema, _ := graph.Schema()
	if err := os.WriteFile(os.Args[1], []byte(graph.SDL(schema)), 0o644); err != nil {
		log.Fatal(err)
	}
}
