package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"time"
)

// A task is work for browser/page.js, which says what the names mean.
type task struct {
	Peer      bool           `json:"peer"` // npm's bloomfilter, and not Umbel
	Operation string         `json:"operation"`
	Keys      string         `json:"keys"` // the name of a shape
	N         int            `json:"n"`
	Config    map[string]any `json:"config"`
}

// A tab is a page in headless Chromium. It asks for a request, and asks again with the reply.
type tab struct{ requests, replies chan []byte }

func openTab() tab {
	t := tab{make(chan []byte), make(chan []byte)}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("bench/browser")))
	routes.Handle("/umbel/", http.StripPrefix("/umbel", http.FileServer(http.Dir("dist/web"))))
	routes.Handle("/keys/", http.StripPrefix("/keys", http.FileServer(http.Dir(scratch("")))))
	routes.HandleFunc("POST /next", func(w http.ResponseWriter, r *http.Request) {
		t.replies <- must(io.ReadAll(r.Body))
		must(w.Write(<-t.requests))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// An isolated page gets a finer clock.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		routes.ServeHTTP(w, r)
	}))

	chromium := exec.Command("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-renderer-backgrounding", "--remote-debugging-port=0", // without which it would exit once the page loads
		"--user-data-dir="+scratch("chromium"), server.URL)
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox")
	}
	start(chromium)
	t.await(new(any))
	return t
}

func (t tab) await(value any) {
	select {
	case text := <-t.replies:
		reply := struct {
			Value any
			Error string
		}{Value: value}
		if check(json.Unmarshal(text, &reply)); reply.Error != "" {
			fail("in Chromium: %s", reply.Error)
		}
	case <-time.After(time.Minute):
		fail("Chromium does not answer")
	}
}

// ask has the page take one step of a task.
func ask[T any](step string, work task) (value T) {
	t := shared(openTab)
	t.requests <- must(json.Marshal(map[string]any{"step": step, "task": work}))
	t.await(&value)
	return value
}

// inTab returns a side that does an operation on n keys of a shape.
func inTab(name string, keys shape, n int, work task) side {
	work.Keys, work.N = keys.name, sized(n)
	for suffix, number := range map[string]func(uint64) uint64{"members": from(0), "strangers": stranger, "blend": blend(work.N, 0.5)} {
		shared(func() bool {
			create(scratch(keys.name+"-"+suffix), func(w io.Writer) {
				writeLines(w, 0, work.N, func(b []byte, i uint64) []byte { return keys.spell(b, number(i)) })
			})
			return true
		}, "tab", keys.name, suffix)
	}
	return side{name, ask[int]("prepare", work),
		func() time.Duration { return time.Duration(1e6 * ask[float64]("run", work)) },
		func() facts { return ask[facts]("inspect", work) }}
}

func inBothLibraries(operation string, keys shape) func() []figure {
	return on(1, func() []side {
		return []side{
			inTab("Umbel", keys, 1e6, task{Operation: operation}),
			inTab("bloomfilter", keys, 1e6, task{Operation: operation, Peer: true}),
		}
	})
}
