package names

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

func indexOf(venues []text) *Index {
	x := New()
	for id, v := range venues {
		x.Put(uint32(id), v.name, v.place)
	}
	return x
}

func TestSearchRanksAsAGuestExpects(t *testing.T) {
	venues := []text{
		{"Casa Muñoz", "Sevilla"}, {"Søren", "København"}, {"Łódź", ""}, {"Weißes Rössl", ""},
		{"Astoria", "Wien"}, {"Grand Hôtel Astoria Opéra", "Paris"}, {"Hotel Lux", "Astoria Road 12"},
		{"Luigi’s", ""}, {"L'Étoile", ""}, {"Boutique Inn", ""}, {"Pier 1234", ""}, {"Pier 1235", ""},
		{"東京ステーションホテル", "千代田区"}, {"京都屋", ""}, {"Пельменная Ёж", ""}, {"ΟΔΥΣΣΈΑΣ", ""},
		{"ร้านอาหารเจ", ""}, {"مَطعم", ""}, {"서울식당", ""}, {"Parks", ""},
	}
	x := indexOf(venues)
	for q, want := range map[string]string{
		"munoz":          "Casa Muñoz",
		"SOREN":          "Søren",
		"lodz":           "Łódź",
		"weisses rossl":  "Weißes Rössl",
		"kobenhavn":      "Søren",
		"luigis":         "Luigi’s",
		"etoile":         "L'Étoile",
		"ast":            "Astoria|Grand Hôtel Astoria Opéra|Hotel Lux",
		"astoria":        "Astoria|Grand Hôtel Astoria Opéra|Hotel Lux",
		"satoria":        "Astoria|Grand Hôtel Astoria Opéra|Hotel Lux",
		"hotel astoria":  "Grand Hôtel Astoria Opéra|Hotel Lux|Astoria",
		"hotle asstorya": "Grand Hôtel Astoria Opéra|Hotel Lux|Astoria",
		"paris":          "Grand Hôtel Astoria Opéra|Parks",
		"booteek":        "Boutique Inn",
		"casamunoz":      "Casa Muñoz",
		"weissesxrossl":  "Weißes Rössl",
		"bou tique":      "Boutique Inn",
		"casam unoz":     "Casa Muñoz",
		"ux hotel":       "Hotel Lux|Grand Hôtel Astoria Opéra",
		"1235":           "Pier 1235",
		"東京":             "東京ステーションホテル",
		"ﾎﾃﾙ":            "東京ステーションホテル",
		"すてーしょん":         "東京ステーションホテル",
		"屋":              "京都屋",
		"千代田":            "東京ステーションホテル",
		"пелменная еж":   "Пельменная Ёж",
		"οδυσσεας":       "ΟΔΥΣΣΈΑΣ",
		"อาหาร":          "ร้านอาหารเจ",
		"مطعم":           "مَطعم",
		"식당":             "서울식당",
		"zzzzzz":         "",
		" ?! ":           "",
	} {
		var got []string
		for _, m := range x.Search(q, 10, nil) {
			got = append(got, venues[m.ID].name)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", q, got, want)
		}
	}
}

func TestAMisspellingIsNotCutIntoOtherVenuesWords(t *testing.T) {
	x := indexOf([]text{{"Boo Bar", ""}, {"Teek", ""}, {"Boutique", ""}})
	if got := x.Search("booteek", 1, nil); len(got) != 1 || got[0].ID != 2 {
		t.Errorf("got %v, want the boutique", got)
	}
}

func TestKeepAppliesBeforeTheLimit(t *testing.T) {
	x := indexOf(slices.Repeat([]text{{"Ibis", ""}}, 100))
	got := x.Search("ibis", 2, func(id uint32) bool { return id%40 == 39 })
	if len(got) != 2 || got[0].ID != 39 || got[1].ID != 79 {
		t.Errorf("got %v, want 39 and 79", got)
	}
}

func TestCheckQuery(t *testing.T) {
	for q, ok := range map[string]bool{
		strings.Repeat("a ", MaxQueryWords): true, strings.Repeat("a ", MaxQueryWords+1): false,
		strings.Repeat("a", MaxQueryBytes): true, strings.Repeat("a", MaxQueryBytes+1): false,
	} {
		if err := CheckQuery(q); (err == nil) != ok {
			t.Errorf("%q: got %v", q, err)
		}
	}
}

func randomWord(random *rand.Rand) []rune {
	word := make([]rune, 1+random.IntN(8))
	for i := range word {
		word[i] = []rune("abcж")[random.IntN(4)]
	}
	return word
}

// editDistance is the textbook table, with swaps.
func editDistance(a, b []rune) int {
	var d [10][10]int
	for i := range len(a) + 1 {
		for j := range len(b) + 1 {
			d[i][j] = i + j
			if i == 0 || j == 0 {
				continue
			}
			d[i][j] = min(d[i-1][j], d[i][j-1], d[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-1][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}

func TestMisspellingsEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var root node
	words := make([][]rune, 500)
	for id := range words {
		words[id] = randomWord(random)
		root.add(words[id], posting{id: uint32(id)})
	}
	for range 300 {
		word, edits := randomWord(random), 1+random.IntN(maxEdits)
		got, want := map[uint32]int{}, map[uint32]int{}
		root.misspellings(word, edits, func(postings []posting, edits int) {
			for _, p := range postings {
				got[p.id] = edits
			}
		})
		for id, other := range words {
			if d := editDistance(word, other); d == 1 || d > 1 && d <= edits && other[0] == word[0] {
				want[uint32(id)] = d
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%s within %d: got %v, want %v", string(word), edits, got, want)
		}
	}
}

func TestHistoryLeavesNoTrace(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	phrase := func() string { return string(randomWord(random)) + " " + string(randomWord(random)) }
	x, venues := New(), make([]text, 100)
	for range 2000 {
		if id := random.IntN(len(venues)); random.IntN(3) == 0 {
			venues[id] = text{}
			x.Delete(uint32(id))
		} else {
			venues[id] = text{phrase(), phrase()}
			x.Put(uint32(id), venues[id].name, venues[id].place)
		}
	}
	fresh := indexOf(venues)
	for range 300 {
		q := phrase()
		want := fresh.Search(q, len(venues), nil)
		if got := x.Search(q, 5, nil); !slices.Equal(got, want[:min(5, len(want))]) {
			t.Fatalf("%s: got %v, want the first of %v", q, got, want)
		}
	}
	for id := range venues {
		x.Delete(uint32(id))
	}
	if left := len(x.spaced.edges.load()) + len(x.sounds.edges.load()); left != 0 {
		t.Errorf("%d branches are left in an empty index", left)
	}
}

func TestAVenueIsFoundThroughoutItsRenaming(t *testing.T) {
	x := indexOf([]text{{"Astoria", ""}})
	var group sync.WaitGroup
	group.Go(func() {
		for i := range uint32(2000) {
			x.Put(0, fmt.Sprint("Astoria ", i), "")
			x.Put(i+1, fmt.Sprint("Astor ", i), "")
			x.Delete(i/2 + 1)
		}
	})
	for range 2 {
		group.Go(func() {
			for range 500 {
				if got := x.Search("astoria", 1, nil); len(got) != 1 || got[0].ID != 0 {
					t.Errorf("got %v, want venue 0", got)
					return
				}
			}
		})
	}
	group.Wait()
}

func FuzzANameFindsItself(f *testing.F) {
	for _, name := range []string{"Luigi's", "東京 inn", "\xff\u0301", strings.Repeat("long", 20)} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if CheckQuery(name) != nil {
			return
		}
		want := len(split(name, 1, false))
		if got := indexOf([]text{{name, name}}).Search(name, 1, nil); len(got) != want {
			t.Errorf("%q: got %v, want %d matches", name, got, want)
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	syllables := strings.Fields("as to ri a bel vue mar ko lin den park son ne ro yal ca sa mi ra gu")
	venues := make([]text, 50_000)
	for i := range venues {
		venues[i] = text{"Hotel ", "Main Street"}
		for range 4 {
			venues[i].name += syllables[random.IntN(len(syllables))]
		}
	}
	x := indexOf(venues)
	for _, q := range []string{"hotel", "astoria", "asstorya", "hotel asto"} {
		b.Run(q, func(b *testing.B) {
			for b.Loop() {
				x.Search(q, 50, nil)
			}
		})
	}
}
