package form

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/internal/rules/restaurant/hours"
)

// untouched returns what a browser posts for a form that nobody has changed.
func untouched(f *Form) url.Values {
	posted := url.Values{"shown": {f.Shown}}
	for field := range f.fields() {
		posted.Set(field.Name, strings.ReplaceAll(field.Value, "\n", "\r\n"))
	}
	return posted
}

type size struct{ Seats, Count int }

type document struct {
	Name, Start string
	Hold        *int
	Cuisine     []string
	Sizes       []size
}

func (d *document) form() *Form {
	return New(
		Fields("", "", Text("name", "Name", &d.Name), WallTime("start", "Start", &d.Start), Minutes("hold", "Hold", &d.Hold), Words("cuisine", "Cuisine", &d.Cuisine)),
		List[size]{
			Name: "sizes", Key: func(s size) string { return fmt.Sprint(s.Seats) },
			Fields: func(s *size) []*Field {
				return []*Field{Number("seats", "Seats", &s.Seats), Number("count", "Count", &s.Count)}
			},
		}.Of(&d.Sizes),
	)
}

func sample() *document {
	return &document{"Old", "2027-11-07T01:30:00-05:00", new(90), []string{"fish, fresh"}, []size{{2, 5}, {4, 3}}}
}

func TestWhatIsNotChangedIsNotRounded(t *testing.T) {
	got, want := sample(), sample()
	f := got.form()
	posted := untouched(f)
	posted.Set("name", "New")
	if want.Name = "New"; f.Apply(posted) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEditStaysWithItsRowWhenSomebodyElseChangesTheList(t *testing.T) {
	posted := untouched(sample().form())
	posted.Set("sizes.4.1.count", "9")
	posted.Set("sizes.2.1.remove", "on")
	posted.Set("sizes.new.2.seats", "8")
	theirs := sample()
	theirs.Name, theirs.Sizes = "Theirs", []size{{1, 1}, {2, 5}, {4, 3}}
	f := theirs.form()
	if err := f.Apply(posted); err != nil || theirs.Name != "Theirs" || !reflect.DeepEqual(theirs.Sizes, []size{{1, 1}, {4, 9}, {8, 0}}) {
		t.Errorf("got %+v, %v", theirs, err)
	}
	if note := f.Groups[0].Fields[0].Theirs; !strings.Contains(note, "“Theirs”") {
		t.Errorf("the name's note is %q", note)
	}
}

func TestMoneyIsExactInEachCurrency(t *testing.T) {
	for _, c := range []struct {
		currency, typed string
		want            int64
	}{
		{"USD", "30", 3000}, {"USD", "19.9", 1990}, {"USD", "0.07", 7}, {"JPY", "3000", 3000}, {"JPY", "30.00", 30}, {"KWD", "1.5", 1500},
		{"EUR", "1,50", 150}, {"KWD", "38.525", 38525}, {"KWD", "38,52", 38520},
		{"EUR", "1.500", -1}, {"JPY", "6.000", -1}, {"EUR", "1,500", -1}, {"KWD", "1,500", -1}, {"JPY", "60,00", -1},
		{"EUR", "1.500,00", -1}, {"EUR", "1,500.00", -1}, {"EUR", "1,.5", -1}, {"EUR", ".", -1},
		{"USD", "1.005", -1}, {"JPY", "1.5", -1}, {"USD", "-3", -1}, {"USD", "1e3", -1}, {"", "3", -1}, {"XYZ", "3", -1},
	} {
		var minor *int64
		err := New(Fields("", "", Money("fee", "Fee", &minor, &c.currency))).Apply(url.Values{"fee": {c.typed}})
		if (err != nil) != (c.want < 0) || err == nil && *minor != c.want {
			t.Errorf("%s %s gives %v, %v", c.currency, c.typed, minor, err)
		}
	}
}

func TestAFeeKeepsItsFigureWhenItsCurrencyChanges(t *testing.T) {
	code, fee := "USD", new(int64(3000))
	f := New(Fields("", "", Text("currency", "Currency", &code), Money("fee", "Fee", &fee, &code)))
	posted := untouched(f)
	posted.Set("currency", "JPY")
	if err := f.Apply(posted); err != nil || *fee != 30 {
		t.Errorf("30.00 became JPY %d, %v", *fee, err)
	}
}

func TestChangingOneDaysHoursLeavesTheOthers(t *testing.T) {
	rule := rapid.SampledFrom([]string{
		"Mo-Su 17:00-23:00", "24/7", "Fr-Sa 18:00-02:00", "Tu off", "We 11:30-14:00,18:00-22:00", "Su 10:00-34:00", "Th 04:00-05:00, Sa 22:00-08:00",
		"PH off", "Jan 06 12:00-13:00", "We 15:00-19:00 closed", "Th 5pm-10pm", "Fr 03:00-02:00", `Tu 09:00-12:00 open "a; b"`,
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rule, 1, 4).Draw(t, "rules"), "; ")
		before, err := hours.Parse(text)
		if err != nil {
			t.Skip()
		}
		f := New(Hours(&text))
		posted := untouched(f)
		posted.Set("hours.Mo", "09:00-10:00")
		if err := f.Apply(posted); err != nil {
			t.Fatal(err)
		}
		after, err := hours.Parse(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		for day := int32(firstMonday + 1); day < firstMonday+7; day++ {
			for _, holiday := range []bool{false, true} {
				if was, is := before.On(day, holiday), after.On(day, holiday); fmt.Sprint(was) != fmt.Sprint(is) {
					t.Fatalf("%q has %v on day %d, which had %v", text, is, day, was)
				}
			}
		}
	})
}

func FuzzApply(f *testing.F) {
	f.Add("shown=name%3DOld&name=x&fee=1.5&currency=USD&position=1,2&sum=4+%2B+4&hours.Mo=9-5&sizes.new.1.seats=3")
	f.Fuzz(func(t *testing.T, body string) {
		posted, _ := url.ParseQuery(body)
		var code, text string
		var fee *int64
		var lat, lng *float64
		var sum []int
		more := Fields("", "", Text("currency", "", &code), Money("fee", "", &fee, &code), Position("", &lat, &lng), Sum("sum", "", &sum))
		if New(append(sample().form().Groups, more, Hours(&text))...).Apply(posted) == nil && fee != nil && *fee < 0 {
			t.Errorf("the fee is %d", *fee)
		}
	})
}
