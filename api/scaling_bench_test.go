package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/maitred/maitred/fsm"
)

var (
	scalingVenues = flag.Int("scaling.venues", 5000, "the venues of BenchmarkScaling's smaller book, at least 1000")
	scalingOnly   = flag.String("scaling.only", "", "a pattern for the tasks that BenchmarkScaling times")
)

// task makes whatever it needs, and returns the work to time.
type task func() (work func())

type timing struct {
	took time.Duration
	// writeWaited is the longest that a write took meanwhile.
	writeWaited time.Duration
}

// BenchmarkScaling times every route, page and command on two data sets, one ten times the other.
// docs/performance.md has the method and the results.
func BenchmarkScaling(b *testing.B) {
	small, large := timeBoth(newScaledBook(b, *scalingVenues), newScaledBook(b, 10**scalingVenues))
	ratio := func(name string) float64 { return float64(large[name].took) / float64(small[name].took) }
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nratio\tsmall ms\tlarge ms\twrite ms\ttask")
	for _, name := range slices.SortedFunc(maps.Keys(large), func(a, b string) int { return cmp.Compare(ratio(b), ratio(a)) }) {
		fmt.Fprintf(table, "%.1f\t%.2f\t%.2f\t%.1f\t%s\n", ratio(name), ms(small[name].took), ms(large[name].took), ms(large[name].writeWaited), name)
	}
	if err := table.Flush(); err != nil {
		b.Fatal(err)
	}
}

// timeBoth has the books take turns, so that a noisy machine slows both alike.
func timeBoth(small, large *scaledBook) (onSmall, onLarge map[string]timing) {
	onSmall, onLarge = map[string]timing{}, map[string]timing{}
	wanted := regexp.MustCompile(*scalingOnly)
	// Those that add to the book come last.
	for _, tasksOf := range []func(*scaledBook) map[string]task{
		(*scaledBook).awkwardTasks, (*scaledBook).pageTasks, (*scaledBook).routeTasks, (*scaledBook).commandTasks,
	} {
		runtime.GC()
		forSmall, forLarge := tasksOf(small), tasksOf(large)
		for _, name := range slices.Sorted(maps.Keys(forLarge)) {
			if wanted.MatchString(name) {
				onSmall[name], onLarge[name] = small.measure(forSmall[name]), large.measure(forLarge[name])
			}
		}
	}
	return onSmall, onLarge
}

// measure takes medians. Work that is quick cannot keep a write waiting, and work that is slow is done only once.
func (b *scaledBook) measure(t task) timing {
	const runs, quick, budget = 9, 2 * time.Millisecond, 100 * time.Millisecond
	var took, waited []time.Duration
	for began := time.Now(); len(took) < runs && time.Since(began) < budget; {
		took = append(took, timeOf(t()))
	}
	for typical := median(took); typical > quick && typical < 10*budget && len(waited) < min(len(took), 3); {
		waited = append(waited, b.slowestWriteDuring(t()))
	}
	return timing{median(took), median(waited)}
}

func timeOf(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median(all []time.Duration) time.Duration {
	if len(all) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(all))[(len(all)-1)/2]
}

// slowestWriteDuring shows how long some work holds the state's lock at a time.
func (b *scaledBook) slowestWriteDuring(work func()) time.Duration {
	node, done, slowest := b.member().node, make(chan struct{}), make(chan time.Duration, 1)
	go func() {
		for most := time.Duration(0); ; {
			select {
			case <-done:
				slowest <- most
				return
			default:
				most = max(most, timeOf(func() {
					if _, err := node.Propose(&fsm.Command{Upgrade: 1}); err != nil {
						b.Error(err)
					}
				}))
			}
		}
	}()
	work()
	close(done)
	return <-slowest
}

// bare sends a request with the caller's token as a header and as cookies, and checks nothing of the answer.
func (c caller) bare(method, path string, body object, answer io.Writer) (status int) {
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, c.url(c.node)+path, bytes.NewReader(encoded))
	c.check(err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", unique())
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
		request.Header.Set("Cookie", "maitred="+url.QueryEscape(c.token)+"; maitred-staff="+url.QueryEscape(c.token))
	}
	for _, header := range c.headers {
		request.Header.Set(header[0], header[1])
	}
	response, err := httpClient.Do(request)
	c.check(err)
	defer response.Body.Close()
	_, err = io.Copy(answer, response.Body)
	c.check(err)
	return response.StatusCode
}

// sends returns the work of a request that must succeed.
func (c caller) sends(method, path string, body object) func() {
	return func() {
		if status := c.bare(method, path, body, io.Discard); status >= 300 {
			c.Errorf("%s %s answers %d", method, path, status)
		}
	}
}

func always(work func()) task { return func() func() { return work } }

func (c caller) opens(path string) task { return always(c.sends("GET", path, nil)) }

// reads asks for the node's own copy, since the wait for a strong read would hide the work.
func (c caller) reads(path string) task { return c.opens(withQuery(path, "consistency=stale")) }

// walks reads a list to its end.
func (c caller) walks(path string) task {
	return always(func() {
		for cursor := ""; ; {
			var answer bytes.Buffer
			var page struct{ Next string }
			c.equal(path, c.bare("GET", withQuery(path, "consistency=stale&limit=500&cursor="+cursor), nil, &answer), http.StatusOK)
			c.check(json.Unmarshal(answer.Bytes(), &page))
			if cursor = page.Next; cursor == "" {
				return
			}
		}
	})
}
