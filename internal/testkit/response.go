package testkit

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Response is a server's answer. Its JSON is absent if the body is something else.
type Response struct {
	Status int
	Header http.Header
	Body   string
	JSON
}

func newResponse(t testing.TB, response *http.Response, body []byte) Response {
	value, _ := jsondoc.Parse(body, 4*jsondoc.DefaultMaxDepth)
	return Response{response.StatusCode, response.Header, string(body), JSON{t, value}}
}

// Code returns the code of the first top-level error, or "".
func (r Response) Code() string { return r.Value.At("/errors/0/extensions/code").Str() }

// Message returns the message of the first top-level error, or "".
func (r Response) Message() string { return r.Value.At("/errors/0/message").Str() }

// Data fails the test on a top-level error, and returns the data.
func (r Response) Data() JSON {
	r.t.Helper()
	require.True(r.t, r.Value.Get("errors") == nil, "%s", r.Body)
	return r.At("/data")
}

// JSON is part of an answer. Reading a pointer that leads nowhere fails the test.
type JSON struct {
	t     testing.TB
	Value *jsondoc.Value
}

// ParseJSON reads what a command printed.
func ParseJSON(t testing.TB, text string) JSON {
	t.Helper()
	value, err := jsondoc.Parse([]byte(text), 0)
	require.NoError(t, err, "%s", text)
	return JSON{t, value}
}

// String returns the compact JSON.
func (j JSON) String() string { return j.Value.String() }

// At returns the part at a JSON pointer.
func (j JSON) At(pointer string) JSON {
	j.t.Helper()
	value := j.Value.At(pointer)
	if value == nil {
		j.t.Fatalf("nothing at %q in %.2000s", pointer, j)
	}
	return JSON{j.t, value}
}

// Text returns a string's text, or the JSON of anything else: "null", "12", "true".
func (j JSON) Text(pointer string) string {
	j.t.Helper()
	value := j.At(pointer).Value
	if value.Is(jsondoc.String) {
		return value.Text
	}
	return value.String()
}

// Int returns a whole number.
func (j JSON) Int(pointer string) int {
	j.t.Helper()
	n, err := strconv.Atoi(j.Text(pointer))
	require.NoError(j.t, err)
	return n
}

// List returns the items of an array.
func (j JSON) List(pointer string) []JSON {
	j.t.Helper()
	array := j.At(pointer).Value
	require.True(j.t, array.Is(jsondoc.Array), "%s is not a list: %s", pointer, array)
	items := make([]JSON, len(array.Items))
	for i, item := range array.Items {
		items[i] = JSON{j.t, item}
	}
	return items
}

// Texts returns the Text at one pointer within each item of an array.
func (j JSON) Texts(array, each string) []string {
	j.t.Helper()
	var texts []string
	for _, item := range j.List(array) {
		texts = append(texts, item.Text(each))
	}
	return texts
}

// Is fails the test unless the part at a pointer equals the JSON want.
func (j JSON) Is(pointer, want string) {
	j.t.Helper()
	require.JSONEq(j.t, want, j.At(pointer).String())
}

// Refusal returns the code of a payload's first user error, or "".
func (j JSON) Refusal() string {
	j.t.Helper()
	return j.At("/userErrors").Value.At("/0/code").Str()
}
