// Command baseline is the servers in Go that Lorekeep is measured against.
//
//	baseline ADDRESS floor FILE   net/http sending the bytes of a file
//	baseline ADDRESS memory       gqlgen answering from memory
//	baseline ADDRESS gorm URL     gqlgen with GORM on an empty PostgreSQL database, which it fills
package main

//go:generate go tool gqlgen generate

import (
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/tools/bench/baseline/generated"
	"github.com/lorekeep/lorekeep/tools/bench/game"
)

func main() {
	answer, err := choose(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("POST /graphql", answer)
	http.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	log.Fatal(http.ListenAndServe(os.Args[1], nil))
}

func choose(arguments []string) (http.Handler, error) {
	switch {
	case len(arguments) == 3 && arguments[1] == "floor":
		body, err := os.ReadFile(arguments[2])
		return floor(body), err
	case len(arguments) == 2 && arguments[1] == "memory":
		return serve(resolver{content: new(game.NewContent())}), nil
	case len(arguments) == 3 && arguments[1] == "gorm":
		store, err := openStore(arguments[2])
		return serve(resolver{store: store}), err
	}
	return nil, errors.New("usage: baseline ADDRESS (floor FILE | memory | gorm URL)")
}

func floor(body []byte) http.HandlerFunc {
	length := strconv.Itoa(len(body))
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", length)
		_, _ = w.Write(body)
	}
}

// serve is the server that `gqlgen init` writes, less what the benchmark does not use.
func serve(r resolver) http.Handler {
	server := handler.New(generated.NewExecutableSchema(generated.Config{Resolvers: r}))
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	return server
}
